// A thread that waits for things in order. Vulkan doesn't say when a fence was signalled or a frame shown, so the only
// way to learn that time is to be waiting when it comes.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

namespace renderscale::vulkan {

template <class Item>
class Watcher {
public:
  /// Waits briefly for the item, and returns whether the wait is over. It is called again until it returns true.
  using Attempt = std::function<bool(const Item& item, const std::optional<Item>& next)>;

  explicit Watcher(Attempt attempt) : attempt_(std::move(attempt)), thread_([this] { run(); }) {}
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  ~Watcher() {
    change([&] { stopping_ = true; });
    thread_.join();
  }

  void add(Item item) {
    change([&] { items_.push_back(item); });
  }

  void waitUntilEmpty(std::chrono::nanoseconds timeout) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, timeout, [&] { return items_.empty(); });
  }

  /// Removes and returns the remaining items, once no attempt is in progress.
  std::vector<Item> clear() {
    std::unique_lock lock(mutex_);
    clearing_ = true;
    changed_.wait(lock, [&] { return !attempting_; });
    clearing_ = false;
    return std::exchange(items_, {});
  }

private:
  template <class Change>
  void change(Change apply) {
    const std::lock_guard lock(mutex_);
    apply();
    changed_.notify_all();
  }

  void run() {
    std::unique_lock lock(mutex_);
    for (;;) {
      changed_.wait(lock, [&] { return stopping_ || (!items_.empty() && !clearing_); });
      if (stopping_) return;
      const Item item = items_.front();
      const std::optional<Item> next = items_.size() > 1 ? std::optional(items_[1]) : std::nullopt;
      attempting_ = true;
      lock.unlock();
      const bool over = attempt_(item, next);
      lock.lock();
      attempting_ = false;
      if (over) items_.erase(items_.begin());
      changed_.notify_all();
    }
  }

  const Attempt attempt_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Item> items_;
  bool attempting_ = false;
  bool clearing_ = false;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace renderscale::vulkan
