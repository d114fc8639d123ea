// OpenGL has no sets, and a short row of bindings for each kind of buffer.
#pragma once

#include "translate/common/module.hpp"

namespace renderscale::translate {

/// Moves a table that has a buffer of its own to set 0, at a binding that no other buffer of its kind has. Returns
/// false if that binding is past those that every driver has, because the shader uses all of them.
bool moveTableForOpenGl(Words& words, Table& table, bool es);

}  // namespace renderscale::translate
