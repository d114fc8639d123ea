// The caller's frame counter, and the objects that wait for their frame to finish before they are destroyed.
// Thread-safe.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <new>
#include <utility>

namespace renderscale::vulkan {

class Timeline {
public:
  Timeline() = default;
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;
  ~Timeline() {
    while (takeOldest(/*onlyIfFinished=*/false)) {
    }
  }

  [[nodiscard]] uint64_t current() const { return current_; }
  [[nodiscard]] bool hasFinished(uint64_t frame) const { return frame < firstUnfinished_; }

  /// Keeps the object until the current frame has finished. Destructors call this, so it must not fail. If the heap has
  /// run out, the object is leaked, since the GPU may still be using it.
  template <class T>
  void retire(T object) {
    if (void* memory = ::operator new(sizeof(Kept<T>), std::nothrow)) return add(new (memory) Kept<T>(object));
    alignas(T) std::byte abandoned[sizeof(T)];
    new (abandoned) T(std::move(object));
  }
  void callWhenFinished(std::function<void()> function) { add(new Call(function)); }

  /// Returns false if the counts make no sense.
  bool advance(uint64_t current, uint64_t firstUnfinished) {
    {
      const std::scoped_lock lock(mutex_);
      if (current < current_ || firstUnfinished > current) return false;
      current_ = current;
      if (firstUnfinished > firstUnfinished_) firstUnfinished_ = firstUnfinished;
    }
    while (takeOldest(/*onlyIfFinished=*/true)) {
    }
    return true;
  }

private:
  struct Retired {
    virtual ~Retired() = default;
    uint64_t frame = 0;
    Retired* next = nullptr;
  };
  template <class T>
  struct Kept : Retired {
    explicit Kept(T& taken) : object(std::move(taken)) {}
    T object;
  };
  struct Call : Kept<std::function<void()>> {
    using Kept::Kept;
    ~Call() override { object(); }
  };

  void add(Retired* retired) {
    const std::scoped_lock lock(mutex_);
    retired->frame = current_;
    (oldest_ != nullptr ? newest_->next : oldest_) = retired;
    newest_ = retired;
  }

  /// The object must be destroyed outside the lock, since that can run the emulator's callbacks.
  std::unique_ptr<Retired> takeOldest(bool onlyIfFinished) {
    const std::scoped_lock lock(mutex_);
    if (oldest_ == nullptr || (onlyIfFinished && !hasFinished(oldest_->frame))) return nullptr;
    return std::unique_ptr<Retired>(std::exchange(oldest_, oldest_->next));
  }

  std::atomic<uint64_t> current_ = 0;
  std::atomic<uint64_t> firstUnfinished_ = 0;
  std::mutex mutex_;
  Retired* oldest_ = nullptr;
  Retired* newest_ = nullptr;
};

}  // namespace renderscale::vulkan
