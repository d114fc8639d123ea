// Containers on recycled memory. With them, passes can build plain tables and still not allocate, once the pool has
// served a few modules.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include <llvm/ADT/ArrayRef.h>

namespace renderscale::ir {

/// Hands out blocks whose sizes are powers of two, and keeps those that are returned. Huge blocks are neither rounded
/// up nor kept, so that one outsized module doesn't take twice its memory, or hold that memory for ever.
class Pool {
public:
  Pool() = default;
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() {
    for (Block* block : free_) {
      while (block) ::operator delete(std::exchange(block, block->next));
    }
  }

  /// The size to ask for in place of a block of `old` bytes.
  static size_t blockSize(size_t bytes, size_t old) {
    return bytes > kLargestKept ? std::max(bytes, old + old / 4) : std::bit_ceil(std::max<size_t>(bytes, 2048));
  }

  void* take(size_t size) {
    if (size > kLargestKept || !listFor(size)) return ::operator new(size);
    return std::exchange(listFor(size), listFor(size)->next);
  }
  void give(void* memory, size_t size) {
    if (size > kLargestKept) return ::operator delete(memory);
    listFor(size) = new (memory) Block{listFor(size)};
  }

private:
  static constexpr size_t kLargestKept = size_t{1} << 19;

  struct Block {
    Block* next;
  };
  Block*& listFor(size_t size) { return free_[static_cast<size_t>(std::countr_zero(size))]; }

  std::array<Block*, std::bit_width(kLargestKept)> free_{};
};

/// A growable array of plain values.
template <class T>
class Vector {
  static_assert(std::is_trivially_copyable_v<T>);

public:
  explicit Vector(Pool& pool) : pool_(&pool) {}
  /// Value-initialized elements.
  Vector(Pool& pool, size_t count) : pool_(&pool) { resize(count); }
  Vector(Vector&& other) noexcept : pool_(other.pool_) { swap(other); }
  Vector& operator=(Vector&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Vector() { release(); }

  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(size_); }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] Pool& pool() const { return *pool_; }
  [[nodiscard]] T* begin() { return data_; }
  [[nodiscard]] T* end() { return data_ + size_; }
  [[nodiscard]] const T* begin() const { return data_; }
  [[nodiscard]] const T* end() const { return data_ + size_; }
  T& operator[](size_t index) {
    assert(index < size_);
    return data_[index];
  }
  const T& operator[](size_t index) const {
    assert(index < size_);
    return data_[index];
  }
  T& back() { return data_[size_ - 1]; }
  operator llvm::ArrayRef<T>() const { return llvm::ArrayRef<T>(data_, size_); }

  void push(T value) { std::construct_at(extend(1), value); }
  T pop() {
    assert(!empty());
    return data_[--size_];
  }
  void append(llvm::ArrayRef<T> values) { std::copy(values.begin(), values.end(), extend(values.size())); }
  /// Adds value-initialized elements up to `count`.
  void resize(size_t count) {
    assert(count >= size_);
    const size_t more = count - size_;
    std::uninitialized_value_construct_n(extend(more), more);
  }
  void truncate(size_t count) { size_ = count; }

  /// Adds `count` elements for the caller to fill.
  T* extend(size_t count) {
    if ((size_ + count) * sizeof(T) > bytes_) [[unlikely]]
      grow(size_ + count);
    return data_ + std::exchange(size_, size_ + count);
  }

private:
  void swap(Vector& other) noexcept {
    std::swap(pool_, other.pool_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(bytes_, other.bytes_);
  }
  void release() {
    if (data_) pool_->give(data_, bytes_);
  }
  [[gnu::noinline]] void grow(size_t count) {
    const size_t bytes = Pool::blockSize(count * sizeof(T), bytes_);
    auto* larger = static_cast<T*>(pool_->take(bytes));
    if (data_) std::memcpy(larger, data_, size_ * sizeof(T));
    release();
    data_ = larger;
    bytes_ = bytes;
  }

  Pool* pool_;
  T* data_ = nullptr;
  // These are wider than the most common elements, so the compiler knows that storing an element can't change them.
  size_t size_ = 0;
  size_t bytes_ = 0;
};

}  // namespace renderscale::ir
