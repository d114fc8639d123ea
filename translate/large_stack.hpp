// glslang and SPIRV-Cross call themselves once for each term of a sum and for each `if` in a row. A long shader would
// overflow the stack of an ordinary thread, so it is given a thread of its own, with a very large stack.
#pragma once

#include <functional>
#include <string_view>

#include "translate/common/module.hpp"

namespace renderscale::translate {

/// How deep the calls may go. Starting a thread takes a third as long as writing a small shader, so Shallow work runs
/// on the caller's thread.
enum class Depth : uint8_t { Shallow, Deep };

Depth depthOf(std::string_view source);
Depth depthOf(const Words& words);

/// Returns once `work` is done, and throws what it threw.
void runWithStack(Depth depth, const std::function<void()>& work);

}  // namespace renderscale::translate
