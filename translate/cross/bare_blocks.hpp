#pragma once

#include <set>

#include "translate/cross/prepare.hpp"

namespace renderscale::translate {

/// A bare block has no instance name: `uniform Grading { vec4 tint; };`. SPIRV-Cross would give it one, and the caller
/// would no longer find `tint` under that name. So such a block gets a stand-in name, which is taken out of the text
/// afterwards. That is not done if another variable has the name of a member, since that variable could hide the
/// member.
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
