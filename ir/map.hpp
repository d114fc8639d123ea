// Hash tables on recycled memory. They can't be iterated, so that no output can depend on their order.
#pragma once

#include <optional>

#include "ir/pool.hpp"

namespace renderscale::ir {

/// A key is a word, or a struct of two.
template <class Key, class Value>
class Map {
public:
  explicit Map(Pool& pool) : slots_(pool) {}

  [[nodiscard]] bool empty() const { return count_ == 0; }

  [[nodiscard]] std::optional<Value> find(Key key) const {
    if (empty()) return std::nullopt;
    const Slot& slot = slots_[position(bitsOf(key))];
    return slot.used != 0 ? std::optional(slot.value) : std::nullopt;
  }

  /// The value for `key`, all zeros at first. The reference holds until the next insertion.
  Value& operator[](Key key) {
    if (count_ * 2 >= slots_.size()) [[unlikely]]
      grow();
    Slot& slot = slots_[position(bitsOf(key))];
    count_ += 1 - std::exchange(slot.used, 1);
    slot.key = bitsOf(key);
    return slot.value;
  }

private:
  static_assert(std::has_unique_object_representations_v<Key>);

  struct Slot {
    uint64_t key;
    Value value;
    uint32_t used;
  };

  static uint64_t bitsOf(Key key) {
    return std::bit_cast<std::conditional_t<sizeof(Key) == sizeof(uint32_t), uint32_t, uint64_t>>(key);
  }

  [[nodiscard]] size_t position(uint64_t key) const {
    const size_t mask = slots_.size() - 1;
    auto index = static_cast<size_t>((key ^ key >> 27) * 0x9E3779B97F4A7C15 >> std::countl_zero(uint64_t{mask}));
    while ((slots_[index].used & (slots_[index].key != key)) != 0) index = (index + 1) & mask;
    return index;
  }

  [[gnu::noinline]] void grow() {
    const Vector<Slot> old = std::move(slots_);
    slots_ = Vector<Slot>(old.pool());
    const size_t count = std::max<size_t>(64, old.size() * size_t{2});
    std::memset(static_cast<void*>(slots_.extend(count)), 0, count * sizeof(Slot));
    for (const Slot& slot : old) {
      if (slot.used != 0) slots_[position(slot.key)] = slot;
    }
  }

  Vector<Slot> slots_;
  uint32_t count_ = 0;
};

template <class Key>
class Set {
public:
  explicit Set(Pool& pool) : members_(pool) {}

  [[nodiscard]] bool empty() const { return members_.empty(); }
  [[nodiscard]] bool has(Key key) const { return members_.find(key).has_value(); }
  /// False if it was there already.
  bool add(Key key) { return !std::exchange(members_[key], true); }

private:
  Map<Key, bool> members_;
};

}  // namespace renderscale::ir
