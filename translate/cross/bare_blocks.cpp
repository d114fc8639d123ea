#include "translate/cross/bare_blocks.hpp"

#include <algorithm>
#include <map>

namespace renderscale::translate {
namespace {

constexpr std::string_view kStandIn = "renderscaleBareBlock";

std::vector<std::string> memberNames(const spirv_cross::Compiler& compiler, const Descriptor& block) {
  std::vector<std::string> names(compiler.get_type(block.typeId).member_types.size());
  for (uint32_t i = 0; i < names.size(); ++i) names[i] = compiler.get_member_name(block.typeId, i);
  return names;
}

}  // namespace

BareBlocks::BareBlocks(spirv_cross::Compiler& compiler, const std::vector<Descriptor>& blocks, char separator)
    : separator_(separator) {
  std::map<std::string, size_t> uses;
  for (uint32_t id = 0; id < compiler.get_current_id_bound(); ++id) ++uses[compiler.get_name(id)];
  std::vector<Descriptor> bare;
  for (const Descriptor& block : blocks) {
    if (!compiler.get_name(block.id).empty() || compiler.get_name(block.typeId).empty()) continue;
    if (!compiler.get_type_from_variable(block.id).array.empty()) continue;
    bare.push_back(block);
    for (const std::string& name : memberNames(compiler, block)) ++uses[name];
  }

  // A member's name must be unique, and one that SPIRV-Cross leaves alone. Its own names look like _12, and it turns
  // two underscores in a row into one, which `_x` would get after the separator `_`.
  const auto isSafe = [&](const std::string& name) {
    const bool mayChange = name.starts_with('_') && (separator == '_' || (name[1] >= '0' && name[1] <= '9'));
    return uses[name] == 1 && name == cIdentifier(name) && !mayChange;
  };
  for (const Descriptor& block : bare) {
    if (std::ranges::all_of(memberNames(compiler, block), isSafe))
      compiler.set_name(block.id, *standIns_.insert(std::string(kStandIn) + std::to_string(block.id)).first);
  }
}

bool BareBlocks::isStandIn(std::string_view name) { return name.starts_with(kStandIn); }

std::string BareBlocks::restore(std::string_view text) const {
  std::string result;
  for (size_t at = text.find(kStandIn); at != std::string_view::npos; at = text.find(kStandIn)) {
    const std::string name(text.substr(at, text.find_first_not_of("0123456789", at + kStandIn.size()) - at));
    result += text.substr(0, at);
    text.remove_prefix(at + name.size());
    if (!standIns_.contains(name)) {
      result += name;
    } else if (text.starts_with(separator_)) {
      text.remove_prefix(1);
    } else if (result.ends_with("} ") && text.starts_with(';')) {
      result.pop_back();
    } else {
      throw std::runtime_error("uses a block as a whole, but the block has no instance name");
    }
  }
  return result.append(text);
}

}  // namespace renderscale::translate
