// The RGBA8 picture that the GPU benchmark filters, and the check that a timed pass really did so.
#pragma once

#include <cstddef>

#include "support/resources.hpp"

namespace renderscale::bench {

/// Red is a zigzag along x and green one along y. Blue is noise, so that the GPU can't compress it. All is opaque.
void paintPicture(const test::Image& image);

/// The texels that are not opaque, or not the picture under a box filter whose taps are `spacing` texels apart.
/// At a whole spacing, a result that is one texel out of place is wrong; otherwise two are allowed.
size_t wrongTexels(const test::Image& filtered, int radius, double spacing);

}  // namespace renderscale::bench
