// Containers on recycled memory, so that passes can build plain tables and still not allocate once warm.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <optional>
#include <type_traits>
#include <utility>

#include <llvm/ADT/ArrayRef.h>

namespace renderscale::ir {

/// Hands out blocks whose sizes are powers of two, and keeps those that come back.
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

  static size_t blockSize(size_t bytes) { return std::bit_ceil(std::max<size_t>(bytes, 512)); }

  void* take(size_t size) {
    Block*& first = listFor(size);
    return first ? std::exchange(first, first->next) : ::operator new(size);
  }
  void give(void* memory, size_t size) {
    Block*& first = listFor(size);
    first = new (memory) Block{first};
  }

private:
  struct Block {
    Block* next;
  };
  Block*& listFor(size_t size) { return free_[static_cast<size_t>(std::countr_zero(size))]; }

  std::array<Block*, 64> free_{};
};

/// A growable array of plain values.
template <class T>
class Vector {
  static_assert(std::is_trivially_copyable_v<T>);

public:
  explicit Vector(Pool& pool) : pool_(&pool) {}
  Vector(Pool& pool, size_t count, T value = {}) : pool_(&pool) { std::fill_n(extend(count), count, value); }
  Vector(Vector&& other) noexcept : pool_(other.pool_) { swap(other); }
  Vector& operator=(Vector&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Vector() { release(); }

  [[nodiscard]] uint32_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] Pool& pool() const { return *pool_; }
  [[nodiscard]] T* begin() { return data_; }
  [[nodiscard]] T* end() { return data_ + size_; }
  [[nodiscard]] const T* begin() const { return data_; }
  [[nodiscard]] const T* end() const { return data_ + size_; }
  T& operator[](size_t index) { return data_[index]; }
  const T& operator[](size_t index) const { return data_[index]; }
  T& back() { return data_[size_ - 1]; }
  operator llvm::ArrayRef<T>() const { return {data_, size_}; }

  void push(T value) { *extend(1) = value; }
  T pop() { return data_[--size_]; }
  void append(llvm::ArrayRef<T> values) { std::copy(values.begin(), values.end(), extend(values.size())); }
  void truncate(size_t count) { size_ = static_cast<uint32_t>(count); }

  /// Adds `count` elements for the caller to fill.
  T* extend(size_t count) {
    if (size_ + count > capacity_) [[unlikely]]
      grow(size_ + count);
    return data_ + std::exchange(size_, static_cast<uint32_t>(size_ + count));
  }

private:
  void swap(Vector& other) noexcept {
    std::swap(pool_, other.pool_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }
  void release() {
    if (data_) pool_->give(data_, Pool::blockSize(capacity_ * sizeof(T)));
  }
  void grow(size_t count) {
    const size_t bytes = Pool::blockSize(count * sizeof(T));
    auto* larger = static_cast<T*>(pool_->take(bytes));
    if (data_) std::memcpy(larger, data_, size_ * sizeof(T));
    release();
    data_ = larger;
    capacity_ = static_cast<uint32_t>(bytes / sizeof(T));
  }

  Pool* pool_;
  T* data_ = nullptr;
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
};

/// A hash map from a pair of words to a word. It can't be iterated, so no output depends on its order.
class Map {
public:
  struct Key {
    uint32_t first = 0;
    uint32_t second = 0;
    friend bool operator==(Key, Key) = default;
  };

  explicit Map(Pool& pool) : slots_(pool) {}

  [[nodiscard]] bool empty() const { return count_ == 0; }

  [[nodiscard]] std::optional<uint32_t> find(Key key) const {
    if (empty()) return std::nullopt;
    const Slot& slot = slots_[position(key)];
    return slot.used ? std::optional(slot.value) : std::nullopt;
  }

  /// The value for `key`, 0 at first. The reference holds until the next insertion.
  uint32_t& operator[](Key key) {
    if (count_ * 2 >= slots_.size()) [[unlikely]]
      grow();
    Slot& slot = slots_[position(key)];
    count_ += !std::exchange(slot.used, true);
    slot.key = key;
    return slot.value;
  }

private:
  struct Slot {
    Key key;
    uint32_t value = 0;
    bool used = false;
  };

  [[nodiscard]] size_t position(Key key) const {
    const uint64_t mixed = (key.first * 0x9E3779B97F4A7C15ULL) ^ (key.second * 0xC2B2AE3D27D4EB4FULL);
    const size_t mask = slots_.size() - 1;
    size_t index = static_cast<size_t>(mixed >> 36) & mask;
    while (slots_[index].used && slots_[index].key != key) index = (index + 1) & mask;
    return index;
  }

  void grow() {
    const size_t count = std::max<size_t>(32, slots_.size() * size_t{2});
    const Vector<Slot> old = std::exchange(slots_, Vector<Slot>(slots_.pool(), count));
    for (const Slot& slot : old) {
      if (slot.used) slots_[position(slot.key)] = slot;
    }
  }

  Vector<Slot> slots_;
  uint32_t count_ = 0;
};

}  // namespace renderscale::ir
