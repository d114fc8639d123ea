// The host's frame counter, and the objects that wait on it to be destroyed. Thread-safe.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

namespace renderscale::vulkan {

class Timeline {
public:
  [[nodiscard]] uint64_t current() const { return current_; }
  [[nodiscard]] bool hasFinished(uint64_t frame) const { return frame < firstUnfinished_; }

  /// Keeps the object until the current frame has finished.
  template <class T>
  void retire(T object) {
    auto kept = std::make_shared<T>(std::move(object));
    const std::scoped_lock lock(mutex_);
    retired_.push_back({current_, std::move(kept)});
  }

  /// False if the counts make no sense.
  bool advance(uint64_t current, uint64_t firstUnfinished) {
    std::vector<Retired> due;  // destroyed after the lock is gone, since they can call the host
    const std::scoped_lock lock(mutex_);
    if (current < current_ || firstUnfinished > current) return false;
    current_ = current;
    if (firstUnfinished > firstUnfinished_) firstUnfinished_ = firstUnfinished;
    for (; !retired_.empty() && hasFinished(retired_.front().frame); retired_.pop_front()) {
      due.push_back(std::move(retired_.front()));
    }
    return true;
  }

private:
  struct Retired {
    uint64_t frame;
    std::shared_ptr<void> object;
  };

  std::atomic<uint64_t> current_ = 0;
  std::atomic<uint64_t> firstUnfinished_ = 0;
  std::mutex mutex_;
  std::deque<Retired> retired_;
};

}  // namespace renderscale::vulkan
