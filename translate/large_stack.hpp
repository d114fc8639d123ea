#pragma once

#include <functional>

namespace renderscale::translate {

/// glslang and SPIRV-Cross call themselves once for each term of a sum and for each `if` in a row, which overflows the
/// stack of an ordinary thread. This runs `work` on a thread with room for that, waits, and throws what it threw.
void runOnLargeStack(const std::function<void()>& work);

}  // namespace renderscale::translate
