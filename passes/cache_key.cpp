#include <renderscale/patch.hpp>

#include "patcher_identity.hpp"

namespace renderscale {
namespace {

/// FNV-1a, which gives the same key on every machine.
class Hash {
public:
  [[nodiscard]] uint64_t value() const { return value_; }

  void add(uint64_t number) {
    for (int shift = 0; shift < 64; shift += 8) value_ = (value_ ^ (number >> shift & 0xFF)) * 0x100000001B3;
  }
  void add(Binding binding) { add(uint64_t{binding.set} << 32 | binding.binding); }
  void add(Slot slot) { addAll(slot.binding, slot.slot); }
  void add(Specialization constant) { addAll(constant.id, constant.value); }
  void add(DefaultTable /*placement*/) {}
  void add(TableAtBinding placement) { add(placement.binding); }
  void add(TableInBuffer placement) { addAll(placement.binding, placement.offset); }
  void add(TableInPushConstants placement) { add(placement.offset); }
  void add(const TablePlacement& placement) {
    add(placement.index());
    std::visit([this](auto chosen) { this->add(chosen); }, placement);
  }
  template <class T>
  void add(const std::vector<T>& list) {
    add(list.size());
    for (const T& item : list) add(item);
  }
  template <class... T>
  void addAll(const T&... items) {
    (add(items), ...);
  }

private:
  uint64_t value_ = 0xCBF29CE484222325;
};

}  // namespace

std::string_view version() { return kVersion; }

uint64_t cacheKey(const Options& options) {
  // Naming every member makes a new one a compile error until it is hashed too.
  const auto& [table, slots, unsizedEntries, disabled, exemptBindings, exemptInstructions, unnormalized, levelQueries,
               explain, primitives, specialization] = options;
  Hash hash;
  hash.addAll(kSourceHash, table, slots, unsizedEntries, disabled.bits(), exemptBindings, exemptInstructions,
              unnormalized, levelQueries, primitives.bits(), specialization);
  return hash.value();
}

}  // namespace renderscale
