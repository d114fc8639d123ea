// Turns copies, uploads and readbacks into calls on the rules.
#pragma once

#include "runtime/policy/rules.hpp"

namespace renderscale::policy {

/// See Policy::copy().
void copy(Rules& rules, TextureId source, TextureId destination);
/// See Policy::touch().
void touch(Rules& rules, TextureId texture, Touch how, std::span<const Rect> regions);

}  // namespace renderscale::policy
