// The four texels of a gather are neighbours on the native grid. On a scaled texture they lie further apart, so each
// takes a gather of its own.
//
// If the shader weights the four by its position between them, it gets the middle of each native texel, or that
// position would count twice. Any other shader gets the four native texels that its native pixel got, each read at this
// pixel's phase.
#include "passes/emit/texels.hpp"
#include "passes/plan/sampling.hpp"
#include "passes/rewrite/rewrites.hpp"

namespace renderscale::passes {
namespace {

// Where the four components of a gather lie in its footprint.
constexpr std::array<std::array<uint32_t, 2>, 4> kCorners{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}};

struct Footprint {
  Value position;  ///< in native texels, of the corner at which four of them meet
  Value phase;
  Value uv;  ///< the coordinate that gets it from a native texture
};

Footprint footprintOf(Rewriter& rewriter, const Site& site, Value xy, Value size) {
  const Findings& findings = rewriter.findings;
  const ImageUse& use = rewriter.useAt(site);
  const auto inTexels = [&](Value at) { return use.isUnnormalized() ? at : at * size; };
  // A kernel's coordinate and weights are those of its native texel, so any detail has to come from reading at its
  // phase.
  if (findings.scaling.dispatch != Dispatch::Native) {
    const bool isWeighted = findings.grid.fates[site.index].has(Fate::Weighted);
    return {isWeighted ? inTexels(xy) : inTexels(xy) + kSamplerRounding, rewriter.pixel.phase(), xy};
  }
  const Value middle = rewriter.builder.constant(kVec2, 0.5);
  if (findings.shader.stages != Stage::Fragment || findings.grid.fates[site.index].has(Fate::Weighted))
    return {inTexels(xy), middle, xy};
  const Value centre = rewriter.centres.moved(use.instruction, use.instruction.coordinate(), xy, {0, 1});
  const Value position = inTexels(centre) + kSamplerRounding;
  return {position, centre.id == xy.id ? middle : inTexels(xy - centre) + 0.5, centre};
}

void spread(Rewriter& rewriter, const Site& site) {
  const ImageUse& use = rewriter.useAt(site);
  Builder& builder = rewriter.builder;
  const Value xy = rewriter.coordinate(use).xy();
  const Value entry = rewriter.entryOf(use);
  const Value level = sampledLevel(rewriter, use);
  const Value size = named("rs_size", nativeSize(entry, level));
  const Value scale = level ? levelScale(entry, level) : entry.xy();
  const Footprint footprint = footprintOf(rewriter, site, xy, size);
  const Value first = floor(footprint.position - 0.5);
  const Value texelSize = use.isUnnormalized() ? builder.constant(kVec2, 1) : 1 / (size * scale);
  const bool movesOffsets = rewriter.plan.featuresOf(site.index).has(Feature::SampleOffset);

  // Returns two coordinates, in xy and zw. A gather at the first reads the host texel for the low corner, and one at
  // the second reads that for the high corner.
  const auto edgesFor = [&](uint32_t component) {
    const Value offset = movesOffsets ? offsetOf(rewriter, use, component) : builder.constant(kVec2, 0);
    const auto body = [](llvm::ArrayRef<Value> in) {
      const Value texel = named("corner", in[1] + in[2]);
      const Value low = (hostTexel(texel, in[3], in[4]) + 1 - in[2]) * in[5];
      const Value high = (hostTexel(texel + 1, in[3], in[4]) - in[2]) * in[5];
      const Value isNative = named("isNative", equal(in[4], 1));
      return join({select(isNative, in[0], low), select(isNative, in[0], high)});
    };
    return builder.call("rs_gatherAt", kVec4,
                        {{"uv", footprint.uv},
                         {"texel", first},
                         {"offset", offset},
                         {"phase", footprint.phase},
                         {"scale", scale},
                         {"texelSize", texelSize}},
                        body);
  };
  const Value edges = use.instruction.gatherOffsets() == 0 ? named("rs_corners", edgesFor(0)) : Value();
  gatherEachComponent(rewriter, use, [&](uint32_t component) {
    // With four offsets, each component is the low corner of a footprint of its own.
    if (!edges) return edgesFor(component).xy();
    const auto [x, y] = kCorners[component];
    return builder.compute(Op::OpVectorShuffle, kVec2, {edges.id, edges.id, 2 * x, 2 * y + 1});
  });
}

}  // namespace

void planGather(const Findings& findings, Plan& plan) {
  forEachScaledUse(findings, [&](uint32_t index, const ImageUse& use) {
    if (use.is(ImageAction::Gather)) plan.addUse(index, spread);
  });
}

}  // namespace renderscale::passes
