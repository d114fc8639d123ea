#version 450
// The output filters. Nothing outside the crop may bleed in. All but one only fetch, so that any format will do.
layout(binding = 0) uniform sampler2D picture;

// Each filter has a pipeline, so that the plain ones don't pay for the others.
const uint kFetchedBox = 0, kSampledBox = 1, kNearest = 2, kBicubic = 3, kSharp = 4;
layout(constant_id = 0) const uint kind = kFetchedBox;

layout(push_constant) uniform Mapping {
  ivec2 first;  // the crop's corner texels
  ivec2 last;
  vec2 corner;  // in pixels
  vec2 start;   // the place in the picture that lands there
  vec2 stride;  // texels for each pixel
  vec2 box;     // its size in texels: that of a pixel gives the area filter, and 1 gives the bilinear one
  float sharpness;
  bool decodes;  // each texel from sRGB
  bool encodes;  // the result to sRGB
};

layout(location = 0) out vec4 color;

vec3 fromSrgb(vec3 c) { return mix(pow((max(c, 0) + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThan(c, vec3(0.04045))); }
vec3 toSrgb(vec3 c) { return mix(1.055 * pow(max(c, 0), vec3(1 / 2.4)) - 0.055, c * 12.92, lessThan(c, vec3(0.0031308))); }

vec4 stored(vec2 at) { return texelFetch(picture, clamp(ivec2(floor(at)), first, last), 0); }

vec4 texel(vec2 at) {
  const vec4 value = stored(at);
  return decodes ? vec4(fromSrgb(value.rgb), value.a) : value;
}

// The mean of the texels under a box, each weighted by how much of it is covered. One linear sample can take in 2x2
// of them: halfway between two texels gives each half, and a third of the way gives the second one a third.
vec4 meanUnder(vec2 centre) {
  const int span = kind == kSampledBox ? 2 : 1;
  const vec2 low = centre - box / 2;
  const vec2 high = centre + box / 2;
  vec4 sum = vec4(0);
  float weights = 0;
  for (float y = floor(low.y); y < high.y; y += span) {
    for (float x = floor(low.x); x < high.x; x += span) {
      const vec2 at = vec2(x, y);
      const vec2 covered = min(at + span, high) - max(at, low);
      vec4 value;
      if (kind == kSampledBox) {
        const vec2 between = at + clamp(high - at - 1, 0, 1) / covered;
        value = textureLod(picture, (clamp(between, first, last) + 0.5) / textureSize(picture, 0), 0);
      } else {
        value = texel(at);
      }
      sum += covered.x * covered.y * value;
      weights += covered.x * covered.y;
    }
  }
  return sum / weights;
}

// Catmull and Rom's cubic, which is 1 at 0, and 0 at 1 and from 2 on.
vec2 cubic(vec2 d) { return mix((1.5 * d - 2.5) * d * d + 1, (0.5 - d / 2) * (d - 2) * (d - 2), greaterThan(d, vec2(1))); }

struct Neighbourhood {
  vec4 bicubic;
  vec4 blurred;
  vec4 least;  // of the nearest texels
  vec4 most;
};

// Distances count texels, or pixels where those are larger, so that no texel is skipped.
Neighbourhood around(vec2 centre) {
  const vec2 unit = max(abs(stride), 1);
  const vec2 low = centre - 2 * unit;
  const vec2 high = centre + 2 * unit;
  Neighbourhood sums = {vec4(0), vec4(0), vec4(1e30), vec4(-1e30)};
  vec2 weights = vec2(0);
  for (float y = floor(low.y + 0.5) + 0.5; y < high.y; ++y) {
    for (float x = floor(low.x + 0.5) + 0.5; x < high.x; ++x) {
      const vec2 d = abs(vec2(x, y) - centre) / unit;
      const vec2 weight = vec2(cubic(d).x * cubic(d).y, (2 - d.x) * (2 - d.y));
      const vec4 value = texel(vec2(x, y));
      sums.bicubic += weight[0] * value;
      sums.blurred += weight[1] * value;
      weights += weight;
      if (max(d.x, d.y) >= 1) continue;
      sums.least = min(sums.least, value);
      sums.most = max(sums.most, value);
    }
  }
  return Neighbourhood(sums.bicubic / weights[0], sums.blurred / weights[1], sums.least, sums.most);
}

// The direction of the edge here. Its length is 1 for a straight edge, and 0 in a corner or where all is flat.
vec2 edgeAt(vec2 centre) {
  vec3 tensor = vec3(0);  // the sums of xx, xy and yy over the gradients where four texels meet
  for (float y = floor(centre.y) - 1; y < centre.y + 2; ++y) {
    for (float x = floor(centre.x) - 1; x < centre.x + 2; ++x) {
      const vec3 falling = stored(vec2(x, y)).rgb - stored(vec2(x - 1, y - 1)).rgb;
      const vec3 rising = stored(vec2(x, y - 1)).rgb - stored(vec2(x - 1, y)).rgb;
      const vec3 across = falling + rising;
      const vec3 down = falling - rising;
      const vec2 nearness = max(1 - abs(vec2(x, y) - centre) / 2, 0);
      tensor += nearness.x * nearness.y * vec3(dot(across, across), dot(across, down), dot(down, down));
    }
  }
  const vec2 doubled = vec2(tensor.x - tensor.z, 2 * tensor.y);  // the gradient's direction, at twice its angle
  if (dot(doubled, doubled) < 1e-12) return vec2(0);
  const float angle = atan(doubled.y, doubled.x) / 2;
  const float coherence = length(doubled) / (tensor.x + tensor.z + 1e-3);
  return coherence * vec2(-sin(angle), cos(angle));
}

// Steepens each edge within the range of the nearest texels, so that there are no halos, and then averages along it,
// which smooths its steps.
vec4 sharp(vec2 centre) {
  const bool enlarges = any(lessThan(abs(stride), vec2(1)));
  const vec2 along = enlarges ? 0.75 * edgeAt(centre) : vec2(0);
  const float reach = enlarges ? 1.5 : 0;
  vec4 sum = vec4(0);
  for (float step = -reach; step <= reach; ++step) {
    const Neighbourhood near = around(centre + step * along);
    sum += clamp(near.bicubic + 1.5 * sharpness * (near.bicubic - near.blurred), near.least, near.most);
  }
  return sum / (2 * reach + 1);
}

void main() {
  const vec2 centre = start + (gl_FragCoord.xy - corner) * stride;
  if (kind == kNearest) {
    color = stored(centre);
    if (decodes) return;
  }
  if (kind == kFetchedBox || kind == kSampledBox) color = meanUnder(centre);
  if (kind == kBicubic) color = around(centre).bicubic;
  if (kind == kSharp) color = sharp(centre);
  if (encodes) color.rgb = toSrgb(color.rgb);
}
