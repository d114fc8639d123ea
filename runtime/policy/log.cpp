#include "runtime/policy/log.hpp"

#include <sstream>

namespace renderscale::policy {
namespace {

void send(const PolicyOptions& options, std::ostringstream& line, const Blame& blame) {
  if (blame.pass != 0) line << "; pass 0x" << std::hex << blame.pass << std::dec;
  if (blame.shader) line << "; shader " << *blame.shader;
  if (blame.texture) line << "; because of texture " << blame.texture.index;
  options.log(line.str());
}

}  // namespace

void logChoice(const PolicyOptions& options, const Registry& registry, Family& family) {
  const Cause cause = family.why.cause;
  if (std::exchange(family.loggedScale, family.scale) != family.scale) family.loggedCauses = {};
  if (cause == Cause::NotDrawn || family.loggedCauses.has(cause)) return;
  family.loggedCauses |= cause;
  const TextureInfo& info = registry.info(family.images.front());
  std::ostringstream line;
  line << "texture " << family.images.front() << " (" << info.size.width << 'x' << info.size.height;
  if (info.tag != 0) line << ", tag 0x" << std::hex << info.tag << std::dec;
  line << ") has scale " << family.scale.x;
  if (family.scale.y != family.scale.x) line << " by " << family.scale.y;
  line << ", " << name(cause) << ": " << describe(cause);
  send(options, line, family.why.blame);
}

void logUnlisted(const PolicyOptions& options, const Blame& blame, const Texture& declared) {
  std::ostringstream line;
  line << "a pass lists no texture for '" << declared.name << "' at set " << declared.set << ", binding "
       << declared.binding;
  send(options, line, blame);
}

}  // namespace renderscale::policy
