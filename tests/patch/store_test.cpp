// Image stores and dispatches, compared with what the original shader does at native size.
#include <regex>

#include "patch/scene.hpp"

namespace renderscale::test {
namespace {

/// Makes each image store also add 1 to its texel of an integer image, which shows stores that hide each other.
Words countingStores(const Words& words) {
  Assembly module(disassemble(words));
  module.insertBefore("OpDecorate", "OpDecorate %counts DescriptorSet 0\n OpDecorate %counts Binding 11");
  module.declare(R"(%Counts = OpTypeImage %int 2D 0 0 0 2 R32i
                    %CountsPointer = OpTypePointer UniformConstant %Counts
                    %counts = OpVariable %CountsPointer UniformConstant
                    %CountPointer = OpTypePointer Image %int
                    %countZero = OpConstant %int 0
                    %countOne = OpConstant %int 1)");
  std::string text = module.text();
  const std::regex store(R"(\nOpImageWrite \S+ (\S+))");
  std::smatch match;
  for (int n = 0; std::regex_search(text, match, store); ++n) {
    const std::string id = "%count" + std::to_string(n);
    text.insert(static_cast<size_t>(match.position()) + 1,
                id + " = OpImageTexelPointer %CountPointer %counts " + match.str(1) + " %countZero " + id +
                    "Before = OpAtomicIAdd %int " + id + " %countOne %countZero %countOne ");
  }
  return assemble(text);
}

/// Runs the pass, and returns an image like `written` whose x counts the stores to each texel.
Image countStores(Pass pass, const Image& written) {
  ImageInfo info = written.info();
  Image picture(testDevice(), info);
  info.format = VK_FORMAT_R32_SINT;
  const Image counts(testDevice(), info);
  counts.clear({});
  pass.descriptors.push_back(storageImage(FirstFreeBinding, {counts}));
  pass.shaders.back().words = countingStores(pass.shaders.back().words);
  run(testDevice(), pass);

  std::vector<Texel> texels;
  for (const int count : fromBytes<int>(counts.read(sizeof(int)))) texels.push_back({static_cast<float>(count)});
  picture.write(toBytes(texels));
  return picture;
}

/// Each host texel holds a part of the source texel that the original stored in its native texel.
Judge partOf(const Image& original, const Image& source) {
  return [picture = Picture(original), source](Point at, const Texel& texel) {
    const Texel& native = picture.at(at);
    if (native == kUntouched || native[2] == 0) return texel == native;
    return comesFrom(texel, source, {native[0], native[1]}, {native[0] + 1, native[1] + 1});
  };
}

struct KernelCase {
  const char* name;
  const char* body;  ///< stores texels of the source; `at(p)` fetches one
  Dispatch dispatch;
  Reason reason;
  Mapping reads{};  ///< for the target's touched texels; checked at whole scales unless the dispatch is scaled
  const char* declarations = "";
  const char* group = kGroupOf8x8;

  friend void PrintTo(const KernelCase& self, std::ostream* out) { *out << self.body; }
};

const std::string kHelpers = R"(
  vec4 at(ivec2 p) { return texelFetch(source, p, 0); }
  void put(ivec2 p, vec4 value) { imageStore(target, p, value); })";

/// The size is no multiple of the group's, so that some invocations are out of bounds.
const Setting kRagged{.target = {29, 22}};

void expectToCoverLikeTheOriginal(const Shader& tested, const std::function<void(Scene&, const Report&)>& more) {
  const Scene original({1}, kRagged);
  const Picture originalCounts(countStores(original.pass(tested), original.target));
  atEveryScale(kRagged, [&](Scene& scene) {
    const PatchedPass patched = patchPass(testDevice(), scene.pass(tested));
    EXPECT_EQ(validationErrors(patched.pass.shaders.back().words), "");
    EXPECT_TRUE(everyPixel(countStores(patched.pass, scene.target), [&](Point at, const Texel& count) {
      return count == originalCounts.at(at);
    })) << "counting stores";
    EXPECT_TRUE(everyPixel(scene.target, partOf(original.target, scene.source)));
    EXPECT_TRUE(everyPixel(scene.stored, partOf(original.stored, scene.source)));
    EXPECT_TRUE(scene.counters.read() == original.counters.read());
    more(scene, patched.reports.back());
  });
}

Judge untouchedOr(const Judge& judge) {
  return [=](Point at, const Texel& texel) { return texel == kUntouched || judge(at, texel); };
}

class Kernel : public testing::TestWithParam<KernelCase> {};

TEST_P(Kernel, WritesEachHostTexelAsOftenAsTheOriginalWroteItsNativeOne) {
  const KernelCase& param = GetParam();
  for (const Build build : {Build::Plain, Build::Optimized}) {
    SCOPED_TRACE(name(build));
    const Shader tested = kernel({param.body, kHelpers + param.declarations}, {build}, param.group);
    expectToCoverLikeTheOriginal(tested, [&](Scene& scene, const Report& report) {
      EXPECT_EQ(report.dispatch, param.dispatch);
      EXPECT_EQ(report.dispatchReason, param.reason);
      EXPECT_TRUE(texture(report, Target).scalable());
      if (param.reads && (param.dispatch == Dispatch::Scaled || fract(scene.target.info().scale) == 0)) {
        EXPECT_TRUE(everyPixel(scene.target, untouchedOr(reading(scene.source, param.reads))));
      }
    });
  }
}

KernelCase scaled(const char* name, const char* body, const Mapping& reads = same) {
  return {name, body, Dispatch::Scaled, Reason::OwnPosition, reads};
}
KernelCase replicated(const char* name, Reason reason, const char* body, const Mapping& reads = same) {
  return {name, body, Dispatch::Replicated, reason, reads};
}
Point neighbourInPair(Point at) { return {(static_cast<int>(at.x) ^ 1) + fract(at.x), at.y}; }

const KernelCase kScaledKernels[] = {
    scaled("GlobalId", "imageStore(target, p, at(p));"),
    scaled("GroupAndLocalId",
           "ivec2 q = ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy + gl_LocalInvocationID.xy); put(q, at(q));"),
    scaled("GroupTimesALiteral", "ivec2 q = ivec2(gl_WorkGroupID.xy * 8u + gl_LocalInvocationID.xy); put(q, at(q));"),
    scaled("GroupOrLocalId", "ivec2 q = ivec2(gl_WorkGroupID.xy << 3u | gl_LocalInvocationID.xy); put(q, at(q));"),
    scaled("RegisterReusedLater", R"(ivec2 r = p;
                                     if (r.x > 20) return;
                                     for (int i = 0; i < one; ++i) put(r, at(r));
                                     r = ivec2(at(r).xy);)"),
    scaled("OneAxisAtATime", R"(uint x = gl_LocalInvocationID.x + 8 * gl_WorkGroupID.x;
                                put(ivec2(x, gl_GlobalInvocationID.y), at(p));)"),
    scaled("BoundsCheck", "if (any(greaterThanEqual(p, imageSize(target) - 3))) return; put(p, at(p));"),
    scaled("Checkerboard", "if ((p.x + p.y) % 2 == 0) put(p, at(p));"),
    scaled("TwoBranches", "if (p.x < 9) imageStore(target, p, at(p)); else imageStore(target, p, at(p + one - 1));"),
    scaled("FlippedRead", "put(p, at(30 - p));",
           [](Point at) {
             return Point{31 - at.x, 31 - at.y};
           }),
};

const KernelCase kReplicatedKernels[] = {
    {"SharedMemory", R"(
      uvec2 local = gl_LocalInvocationID.xy;
      tile[local.y][local.x] = at(p);
      barrier();
      put(p, tile[local.y][local.x ^ 1]);)",
     Dispatch::Replicated, Reason::Cooperation, neighbourInPair, "shared vec4 tile[8][8];"},
    {"Subgroup", "put(p, at(p + subgroupBroadcastFirst(one)));", Dispatch::Replicated, Reason::Cooperation,
     shifted(1, 1), "\n#extension GL_KHR_shader_subgroup_ballot : require"},
    {"TileWithABorder", R"(
      for (uint i = gl_LocalInvocationIndex; i < 100; i += 64) {
        tile[i] = at(ivec2(gl_WorkGroupID.xy * 8 + uvec2(i % 10, i / 10)) - 1);
      }
      barrier();
      put(p, tile[gl_LocalInvocationID.y * 10 + gl_LocalInvocationID.x + 2]);)",
     Dispatch::Replicated, Reason::Cooperation, shifted(1, -1), "shared vec4 tile[100];"},
    {"RowFoldedIntoATile", R"(
      ivec2 q = ivec2(gl_WorkGroupID.xy * 8 + uvec2(gl_LocalInvocationID.x % 8, gl_LocalInvocationID.x / 8));
      put(q, at(q));)",
     Dispatch::Replicated, Reason::ComputedPosition, same, "", "local_size_x = 64"},
    {"RowFoldedIntoTheImage", R"(
      ivec2 q = ivec2(p.x % 32, p.x / 32 + 8 * p.y);
      put(q, textureLod(source, (vec2(q) + 0.5) / sourceSize, 0));)",
     Dispatch::Replicated, Reason::ComputedPosition, same, "", "local_size_x = 64"},
    {"ImagesThroughAHelper", "putIn(first, p, at(p)); putIn(second, p, at(p + 1));", Dispatch::Replicated,
     Reason::SeveralImages, same,
     R"(
      layout(binding = 1) uniform writeonly image2D first;
      layout(binding = 10) uniform writeonly image2D second;
      void putIn(writeonly image2D image, ivec2 p, vec4 value) { imageStore(image, p, value); })"},
    replicated("RegisterChangedInALoop", Reason::ComputedPosition,
               "ivec2 r = p; for (int i = 0; i <= one; ++i) { if (i == 1) put(r, at(p)); r += 2; }", shifted(-2, -2)),
    replicated("RegisterChangedInABranch", Reason::ComputedPosition,
               "ivec2 r = p + 2; if (one == 0) r = p; put(r, at(p));", shifted(-2, -2)),
    replicated("RegisterThatAlsoHoldsTexels", Reason::ComputedPosition, R"(
      ivec2 r, kept;
      for (int block = 0; block < one + 2; ++block) {
        if (block == 0) r = p;
        if (block == 1) { kept = r; r = ivec2(at(r).xy); }
        if (block == 2) put(kept, at(p));
      })"),
    replicated("PositionFromAnImage", Reason::ComputedPosition, "put(p + ivec2(at(p).ww), at(p));", {}),
    replicated("SampledAtAComputedPosition", Reason::ComputedPosition,
               "put(p + 1, textureLod(source, (vec2(p) + 0.5) / sourceSize, 0));", shifted(-1, -1)),
    replicated("FarOutOfBounds", Reason::ComputedPosition, "put(p + (p.x < 9 ? 0 : 0x40000000), at(p));"),
    replicated("Rotated", Reason::ComputedPosition, "put(ivec2(21 - p.y, p.x), at(p));",
               [](Point at) {
                 return Point{at.y, 22 - at.x};
               }),
    replicated("FlippedOnBothSides", Reason::ComputedPosition, "ivec2 q = 21 - p; put(q, at(q));"),
    replicated("FlippedByUniform", Reason::ComputedPosition, "put(one > 0 ? 21 - p : p, at(p));",
               [](Point at) {
                 return Point{22 - at.x, 22 - at.y};
               }),
    replicated("Shifted", Reason::ComputedPosition, "put(p + ivec2(3, -one), at(p));", shifted(-3, 1)),
    replicated("Flipped", Reason::ComputedPosition, "put(ivec2(p.x, 21 - p.y), at(p));",
               [](Point at) {
                 return Point{at.x, 22 - at.y};
               }),
    replicated("Transposed", Reason::ComputedPosition, "put(p.yx, at(p));",
               [](Point at) {
                 return Point{at.y, at.x};
               }),
    replicated("Swizzled", Reason::ComputedPosition, R"(
      uint i = gl_LocalInvocationID.y * 8 + gl_LocalInvocationID.x;
      ivec2 q = ivec2(gl_WorkGroupID.xy * 8 + uvec2(bitfieldExtract(i, 1, 3), (i >> 4 << 1) | (i & 1)));
      put(q, at(q));)"),
    replicated("FourStores", Reason::ComputedPosition,
               "for (int i = 0; i < 4; ++i) { ivec2 q = 2 * p + ivec2(i & 1, i >> 1); put(q, at(q)); }"),
    replicated("HalfSize", Reason::ComputedPosition, "if (p % 2 == ivec2(0)) put(p / 2, at(p));", {}),
    replicated("StrideOfTheGrid", Reason::ComputedPosition, R"(
      if (p.y >= 3) return;
      for (ivec2 q = p; q.y < 22; q.y += int(gl_NumWorkGroups.y)) put(q, at(q));)"),
    replicated("FixedTexel", Reason::ComputedPosition, "if (p == ivec2(9)) put(ivec2(3, 5), at(p));", {}),
    replicated("TwoImages", Reason::SeveralImages, "put(p, at(p)); imageStore(stored, p, at(p + 1));"),
    replicated("BufferStore", Reason::BufferWrite, "put(p, at(p)); if (p.x < 20) counters[p.y * 20 + p.x] = p.x + 1;"),
    replicated("BufferCounter", Reason::BufferWrite, "put(p, at(p)); atomicAdd(counters[p.x], p.y + 1);"),
};

INSTANTIATE_TEST_SUITE_P(Scaled, Kernel, testing::ValuesIn(kScaledKernels), kCaseName);
INSTANTIATE_TEST_SUITE_P(Replicated, Kernel, testing::ValuesIn(kReplicatedKernels), kCaseName);

std::vector<Shader> storesInEachKindOfPass() {
  const std::string store = "imageStore(stored, p, vec4(1));";
  return {fragment({store}), kernel({store}), kernel({"barrier();" + store})};
}

void expectEachTexelStoredOnce(const Scene& scene, const Shader& tested) {
  const Image counts = countStores(patchPass(testDevice(), scene.pass(tested)).pass, scene.stored);
  EXPECT_TRUE(everyPixel(counts, equalTo({1}))) << scene.target.info().scale << 'x';
}

TEST(Store, CoversAnImageWhoseScaleRoundsDifferentlyFromTheTargets) {
  for (const Shader& tested : storesInEachKindOfPass()) {
    for (const double scale : {0.3, 0.98, 1.02, 1.3, 1.97, 2.5}) {
      expectEachTexelStoredOnce(Scene({scale}, {.target = {29, 22}, .stored = {15, 11}}), tested);
    }
  }
}

TEST(Store, CoversEveryTexelAcrossTheWidestImage) {
  for (const Shader& tested : storesInEachKindOfPass()) {
    for (const double scale : {0.9, 1.1, 1.5, 3.0, 7.0}) {
      expectEachTexelStoredOnce(Scene({scale}, {.target = {static_cast<uint32_t>(16384 / scale), 1}}), tested);
    }
  }
}

TEST(FragmentStore, AtItsOwnPositionWritesEachHostTexelOnce) {
  for (const char* body :
       {"imageStore(stored, p, texelFetch(source, p, 0));",
        "if (p.x % 3 == 0) imageStore(stored, ivec2(floor(gl_FragCoord.xy)), texelFetch(source, p, 0));"}) {
    for (const Build build : {Build::Plain, Build::Optimized}) {
      const Shader tested = fragment({std::string("color = vec4(-1);") + body}, {build});
      expectToCoverLikeTheOriginal(tested, [](Scene& scene, const Report& report) {
        EXPECT_TRUE(report.scalable());
        EXPECT_TRUE(texture(report, Stored).scalable());
        EXPECT_TRUE(everyPixel(scene.stored, untouchedOr(reading(scene.source, same))));
      });
    }
  }
}

TEST(FragmentStore, AnywhereElseKeepsItsImageNative) {
  for (const std::string place : {"p * 2", "p / 2", "ivec2(3, 5)", "ivec2(uv * sourceSize)"}) {
    const Report report = patch(fragment({"imageStore(stored, " + place + ", vec4(1));"}).words).report;
    EXPECT_EQ(texture(report, Stored).reason, Reason::ScatteredStore) << place;
    EXPECT_EQ(texture(report, Stored).slot, std::nullopt) << place;
  }
}

const char* const kIntegerImage = "layout(binding = 11, r32ui) uniform uimage2D integers;";

TEST(FragmentStore, ThatCountsOrWritesBuffersKeepsThePassNative) {
  EXPECT_EQ(patch(fragment({"atomicAdd(counters[0], 1);"}).words).report.reason, Reason::Atomics);
  EXPECT_EQ(patch(fragment({"counters[p.x] = 1;"}).words).report.reason, Reason::BufferWrite);
  const Report report = patch(fragment({"imageAtomicAdd(integers, p, 1);", kIntegerImage}).words).report;
  EXPECT_FALSE(report.scalable());
  EXPECT_EQ(texture(report, FirstFreeBinding).reason, Reason::ImageAtomics);
  EXPECT_EQ(texture(report, FirstFreeBinding).usage, Usage::Atomic);
}

TEST(FragmentShader, WithWholePixelCentresKeepsThePassNative) {
  const Words words =
      assemble(Assembly::copy().insertBefore("OpExecutionMode", "OpExecutionMode %main PixelCenterInteger").text());
  Patcher patcher;
  EXPECT_EQ(patcher.patch(words)->report.reason, Reason::WholePixelCentres);
}

TEST(Store, InAStageWithoutPixelsKeepsItsImageNative) {
  for (const Stage stage : {Stage::Vertex, Stage::Geometry, Stage::Mesh, Stage::RayGeneration}) {
    const Report report = patch(shader(stage, {"imageStore(stored, p, color);"}).words).report;
    EXPECT_EQ(texture(report, Stored).reason, Reason::StoreWithoutPixels);
  }
}

}  // namespace
}  // namespace renderscale::test
