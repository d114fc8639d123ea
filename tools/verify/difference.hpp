// The pictures that verify writes.
#pragma once

#include "tools/verify/picture.hpp"

namespace renderscale::verify {

/// For people to look at, with values from 0 to 1.
struct Pictures {
  Picture native;
  Picture scaled;
  Picture difference;  ///< brighter where the two differ more, and red where the test failed
};

/// `marks` is empty, or says for each scaled pixel whether it is wrong.
Pictures picturesOf(const Picture& native, const Picture& scaled, const std::vector<bool>& marks);

}  // namespace renderscale::verify
