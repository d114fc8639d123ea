// Memory for values that need no destructor and are all freed together. clear() keeps the memory for reuse, so an arena
// that has reached its working size allocates nothing.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <vector>

namespace renderscale::layer {

class Arena {
public:
  void* allocate(size_t bytes) {
    bytes = (bytes + kAlignment - 1) & ~(kAlignment - 1);
    if (bytes > left_) [[unlikely]]
      takeBlock(bytes);
    left_ -= bytes;
    next_ += bytes;
    return next_ - bytes;
  }
  /// The elements are uninitialized.
  template <class T>
  T* array(size_t count) {
    return static_cast<T*>(allocate(count * sizeof(T)));
  }
  template <class T>
  T* add(const T& value) {
    return new (allocate(sizeof(T))) T(value);
  }
  /// Returns null if there is nothing to copy.
  template <class T>
  T* copy(const T* first, size_t count) {
    return copyStrided(first, count, sizeof(T));
  }
  template <class T>
  T* copyStrided(const T* first, size_t count, size_t stride) {
    if (first == nullptr || count == 0) return nullptr;
    const size_t bytes = (count - 1) * stride + sizeof(T);
    return static_cast<T*>(std::memcpy(allocate(bytes), first, bytes));
  }
  void clear() { used_ = left_ = 0; }

private:
  static constexpr size_t kAlignment = 8;

  struct Block {
    std::unique_ptr<std::byte[]> bytes;
    size_t size = 0;
  };

  /// Blocks start small, since programs keep thousands of short command buffers.
  [[gnu::noinline]] void takeBlock(size_t bytes) {
    const size_t size = std::max(bytes, size_t{1024} << std::min<size_t>(used_, 8));
    if (used_ == blocks_.size()) blocks_.emplace_back();
    Block& block = blocks_[used_++];
    if (block.size < size) block = {std::make_unique_for_overwrite<std::byte[]>(size), size};
    next_ = block.bytes.get();
    left_ = block.size;
  }

  std::byte* next_ = nullptr;
  size_t left_ = 0;
  std::vector<Block> blocks_;
  size_t used_ = 0;
};

}  // namespace renderscale::layer
