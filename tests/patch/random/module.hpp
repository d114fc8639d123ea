// Random modules that are valid, and that mean nothing.
#pragma once

#include "patch/modules.hpp"
#include "patch/random/dice.hpp"

namespace renderscale::test {

/// Any stage, SPIR-V version and build, with every kind of image instruction.
Words randomModule(Dice& dice);

/// The module after one of the optimizer's passes, or as it was if that leaves it invalid.
Words afterRandomPass(const Words& words, Dice& dice);

/// The same for a change to one instruction, which gives shapes that no compiler at hand emits.
Words afterRandomEdit(const Words& words, Dice& dice);

}  // namespace renderscale::test
