#pragma once

#include <set>

#include "translate/cross/prepare.hpp"

namespace renderscale::translate {

/// SPIRV-Cross gives every block an instance name, which changes the names that a host sees for its members.
/// This keeps a block without one as it was, wherever no other name could then hide one of its members.
class BareBlocks {
public:
  /// Gives stand-in names to those of `blocks` that can stay bare. In the compiler's text, `separator` stands
  /// between an instance and its member.
  BareBlocks(spirv_cross::Compiler& compiler, const std::vector<Descriptor>& blocks, char separator);

  static bool isStandIn(std::string_view name);

  /// Takes the stand-ins out of the compiler's text.
  [[nodiscard]] std::string restore(std::string_view text) const;

private:
  char separator_;
  std::set<std::string> standIns_;
};

}  // namespace renderscale::translate
