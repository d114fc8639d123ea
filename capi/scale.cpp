#include "capi/policy.hpp"

using namespace renderscale;
using namespace renderscale::capi;

renderscale_resolution renderscale_at_level(renderscale_resolution resolution, uint32_t level) {
  REQUIRE_VALID(resolution);
  return wrap(unwrap(resolution).atLevel(level));
}

renderscale_rect renderscale_host_rect(renderscale_resolution target, renderscale_rect native) {
  REQUIRE_VALID(target);
  return wrap(unwrap(target).toHost(unwrap(native)));
}

renderscale_viewport renderscale_host_viewport(renderscale_resolution target, renderscale_viewport native) {
  REQUIRE_VALID(target);
  const auto [x, width] = unwrap(target).x().viewport(native.x, native.width);
  const auto [y, height] = unwrap(target).y().viewport(native.y, native.height);
  return {x, y, width, height};
}

renderscale_groups renderscale_host_groups(renderscale_resolution target, renderscale_dispatch rule,
                                           renderscale_groups native) {
  REQUIRE_VALID(target);
  REQUIRE(isDispatch(rule), "rule is no kind of dispatch");
  const int64_t x = unwrap(target).x().groups(static_cast<Dispatch>(rule), native.x);
  const int64_t y = unwrap(target).y().groups(static_cast<Dispatch>(rule), native.y);
  REQUIRE(std::max(x, y) <= UINT32_MAX, "the host's counts don't fit 32 bits");
  return {static_cast<uint32_t>(x), static_cast<uint32_t>(y), native.z};
}

float renderscale_host_line_width(renderscale_resolution target, float native) {
  REQUIRE_VALID(target);
  return unwrap(target).lineWidth(native);
}

float renderscale_host_depth_bias_slope(renderscale_resolution target, float native) {
  REQUIRE_VALID(target);
  return unwrap(target).depthBiasSlope(native);
}

uint64_t renderscale_native_samples(renderscale_resolution target, uint64_t passed) {
  REQUIRE_VALID(target);
  return unwrap(target).nativeSamples(passed);
}

renderscale_rect renderscale_letterbox(renderscale_extent picture, renderscale_extent window) {
  REQUIRE(picture.width != 0 && picture.height != 0, "picture has a side of 0");
  return wrap(letterbox(unwrap(picture), unwrap(window)));
}

renderscale_rect renderscale_whole_fit(renderscale_extent picture, renderscale_extent window) {
  REQUIRE(picture.width != 0 && picture.height != 0, "picture has a side of 0");
  return wrap(wholeFit(unwrap(picture), unwrap(window)));
}

renderscale_table_entry renderscale_image_entry(renderscale_resolution resolution) {
  REQUIRE_VALID(resolution);
  return wrap(tableEntry(unwrap(resolution)));
}

renderscale_table_entry renderscale_dispatch_entry(renderscale_resolution target, renderscale_groups native) {
  REQUIRE_VALID(target);
  return wrap(tableEntry(unwrap(target), unwrap(native)));
}
