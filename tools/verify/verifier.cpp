#include "tools/verify/verifier.hpp"

#include <set>

#include "tools/verify/linking.hpp"
#include "tools/verify/loops.hpp"
#include "tools/verify/run.hpp"

namespace renderscale::verify {
namespace {

/// How far the inputs are moved to find the pixels that rounding decides, in native pixels. It is more than the error
/// of floats, and less than any offset that a shader adds on purpose.
constexpr float kHair = 1.F / 512;

/// The versions of a shader, each compiled when it is first run.
class Versions {
public:
  Versions(Device& device, const Shader& shader, const Interface& interface, std::optional<Place> alarm,
           const std::function<void(Turn)>& announce)
      : shader_(shader),
        pipelines_(device, interface, shader.options.specialization),
        alarm_(alarm),
        announce_(announce) {}

  Outputs original(const Pass& pass) {
    announce_(Turn::Original);
    if (!original_) original_ = pipelines_.compile(fitted(shader_.original));
    return runToEnd(original_, pass);
  }

  Outputs patched(const Pass& pass) {
    if (shader_.patched == shader_.original) return original(pass);
    announce_(Turn::Patched);
    if (!patched_) patched_ = pipelines_.compile(fitted(shader_.patched));
    return runToEnd(patched_, pass);
  }

  /// The original, with gl_FragCoord taken from the triangle.
  Outputs freed(const Pass& pass) {
    announce_(Turn::Original);
    if (!freed_) {
      const std::optional<Words> words = withFreeFragCoord(fitted(shader_.original), pipelines_.interface);
      freed_ = words ? pipelines_.compile(*words) : original_;
    }
    return runToEnd(freed_, pass);
  }

private:
  [[nodiscard]] Words fitted(const Words& words) const {
    return madeRunnable(alarm_ ? withCappedLoops(words, *alarm_) : words, pipelines_.interface);
  }

  [[nodiscard]] Outputs runToEnd(VkPipeline pipeline, const Pass& pass) const {
    Outputs outputs = run(pipelines_, pipeline, pass);
    const auto isAlarm = [&](const Output& output) { return output.isBuffer() && output.place == alarm_; };
    if (std::ranges::any_of(outputs, [&](const Output& output) { return isAlarm(output) && output.isWritten; }))
      throw Unrunnable("its loops don't end within " + std::to_string(kMostIterations) + " rounds", Obstacle::Endless);
    std::erase_if(outputs, isAlarm);
    return outputs;
  }

  const Shader& shader_;
  Pipelines pipelines_;
  std::optional<Place> alarm_;  ///< set if the original has loops; see loops.hpp
  const std::function<void(Turn)>& announce_;
  VkPipeline original_ = VK_NULL_HANDLE;
  VkPipeline patched_ = VK_NULL_HANDLE;
  VkPipeline freed_ = VK_NULL_HANDLE;
};

/// One scene, what the original draws in it, and the tests of the patched shader against that.
class Trial {
public:
  Trial(Versions& versions, const Interface& interface, Scene made, Verdict& verdict, bool wantsPictures)
      : scene(std::move(made)),
        native(withoutTable(versions.original(scene.native()))),
        versions_(versions),
        interface_(interface),
        verdict_(verdict),
        wantsPictures_(wantsPictures) {}

  // Each of these tests returns false once it has written an obstacle or a mismatch into the verdict.

  bool passesAtScaleOne() {
    Outputs patched;
    try {
      patched = withoutTable(versions_.patched(scene.native()));
    } catch (const Unrunnable& error) {
      verdict_.detail = error.what();
      verdict_.mismatch = {Fault::Driver};
      return false;
    }
    for (size_t i = 0; i < native.size(); ++i)
      if (auto mismatch = compareBits(native[i], patched[i])) return fail(std::move(*mismatch), i, patched, 1);
    return true;
  }

  void scaleBy(float scale) {
    scale_ = scale;
    scaled_ = withoutTable(versions_.patched(scene.scaled(scale)));
    fine_.clear();
  }

  bool passesBuffers() {
    for (size_t i = 0; i < native.size(); ++i) {
      auto mismatch = native[i].isBuffer() ? compareBuffers(native[i], scaled_[i]) : std::nullopt;
      if (mismatch) return fail(std::move(*mismatch), i, scaled_, scale_);
    }
    return true;
  }

  bool passes(Test& test) {
    for (size_t i = 0; i < native.size(); ++i) {
      if (native[i].isBuffer() || !test({native[i].picture}, scaled_[i].picture)) continue;
      const Oracle oracle = wholeOracle(i);
      if (auto mismatch = test(oracle, scaled_[i].picture)) return fail(std::move(*mismatch), i, scaled_, scale_);
      if (&test == &compareCentres && isUnsteady(oracle)) {
        verdict_.obstacle = Obstacle::Unsteady;
        return false;
      }
    }
    return true;
  }

  /// Runs a test against the native picture alone, without the further runs that could excuse a difference. It leaves
  /// the verdict as it is.
  [[nodiscard]] bool wouldPass(Test& test) const {
    return std::ranges::equal(native, scaled_, [&](const Output& own, const Output& scaled) {
      return own.isBuffer() || !test({own.picture}, scaled.picture);
    });
  }

  /// Whether each native pixel became one flat block.
  [[nodiscard]] bool isBlocky() const {
    return std::ranges::equal(native, scaled_, [](const Output& own, const Output& scaled) {
      return own.isBuffer() || resizedAsBlocks(own.picture, scaled.picture.size).texels == scaled.picture.texels;
    });
  }

  /// Runs the original at host size, and sets the verdict's needsPatch if its buffers differ or it fails the test of
  /// centres. If the patched shader needed the shaken pictures as an excuse, the original gets the whole oracle too.
  void tryUnpatched() {
    const Outputs naive = withoutTable(versions_.original(scene.naivelyScaled(scale_)));
    for (size_t i = 0; i < native.size() && !verdict_.needsPatch; ++i) {
      const Oracle oracle = shaken_.empty() || native[i].isBuffer() ? Oracle{native[i].picture} : wholeOracle(i);
      verdict_.needsPatch =
          (native[i].isBuffer() ? compareBuffers(native[i], naive[i]) : compareCentres(oracle, naive[i].picture))
              .has_value();
    }
  }

  /// Makes the verdict's pictures those of the last scale, and of the first output that shows something.
  void show() {
    const auto merit = [](const Output& output) { return output.isBuffer() ? 0 : dullnessOf({output}) ? 1 : 2; };
    const auto best = std::ranges::max_element(native, {}, merit);
    if (best == native.end()) return;
    show(static_cast<size_t>(best - native.begin()), scaled_, scale_, {});
  }

  const Scene scene;
  const Outputs native;

private:
  [[nodiscard]] Outputs withoutTable(Outputs outputs) const {
    scene.hideTable(outputs);
    return outputs;
  }

  Oracle wholeOracle(size_t output) {
    Oracle oracle{.native = native[output].picture, .isBlind = !native[output].isAttachment};
    if (interface_.isKernel()) return oracle;
    if (shaken_.empty()) {
      for (const float right : {-kHair, kHair})
        for (const float down : {-kHair, kHair}) shaken_.push_back(versions_.freed(scene.moved(right, down)));
    }
    for (const Outputs& outputs : shaken_) oracle.shaken.push_back(&outputs[output].picture);
    if (oracle.isBlind) return oracle;
    if (fine_.empty()) fine_ = versions_.freed(scene.fine(scale_));
    oracle.fine = &fine_[output].picture;
    return oracle;
  }

  bool fail(Mismatch mismatch, size_t output, const Outputs& patched, float scale) {
    show(output, patched, scale, mismatch.marks);
    // If the original differs from one run to the next, it has a race, and the difference is no fault of the patcher's.
    constexpr int kRepeats = 3;
    for (int i = 0; i < kRepeats && !verdict_.obstacle; ++i) {
      if (compareBits(native[output], withoutTable(versions_.original(scene.native()))[output]))
        verdict_.obstacle = Obstacle::Unsteady;
    }
    if (!verdict_.obstacle) verdict_.mismatch = std::move(mismatch);
    return false;
  }

  void show(size_t output, const Outputs& patched, float scale, const std::vector<bool>& marks) {
    verdict_.output = native[output].name;
    verdict_.scale = scale;
    verdict_.pictures.reset();
    if (wantsPictures_ && !native[output].isBuffer())
      verdict_.pictures = picturesOf(native[output].picture, patched[output].picture, marks);
  }

  Versions& versions_;
  const Interface& interface_;
  Verdict& verdict_;
  bool wantsPictures_;
  float scale_ = 1;
  Outputs scaled_;
  std::vector<Outputs> shaken_;
  Outputs fine_;
};

/// All tests of one shader.
class Examination {
public:
  Examination(Versions& versions, const Shader& shader, const Interface& interface, const Settings& settings)
      : versions_(versions), shader_(shader), interface_(interface), settings_(settings) {}

  /// Tries guesses until one shows a mismatch, or shows that the shader is right and needed its rewrites.
  Verdict run() {
    // needsPatch comes from the centres of native pixels, and texel_copy changes nothing there. So a shader with only
    // that rewrite is not expected to fail without patching.
    const bool shouldNeedPatch = !shader_.report.features.without(Feature::TexelCopy).empty();
    // A rewrite that the user switched off may matter only in a branch that a later guess takes.
    const bool triesAll = !shader_.options.disabled.empty() || !shader_.options.exemptInstructions.empty();
    std::optional<Verdict> best;
    for (const Guess& guess : kGuesses) {
      // These two guesses are skipped once another has given a usable picture. Inputs that count pixels are nonsense to
      // a shader that works with inputs from 0 to 1, and a large picture is slow.
      if ((guess.inputs == Inputs::Pixels || guess.large) && best && !best->obstacle) continue;
      if (mayOverrunDescriptors(guess)) continue;
      Verdict verdict = attempt(guess);
      const bool settles = !verdict.obstacle && (verdict.needsPatch || !shouldNeedPatch);
      if (verdict.mismatch || (settles && !triesAll)) return verdict;
      if (!best || (best->obstacle && !verdict.obstacle) || (settles && !best->needsPatch)) best = std::move(verdict);
    }
    return std::move(*best);
  }

private:
  /// Whether one of the guess's values, used as an index, would be past the end of an array of descriptors. Robust
  /// access doesn't cover those arrays.
  [[nodiscard]] bool mayOverrunDescriptors(const Guess& guess) const {
    const auto largest = static_cast<uint32_t>(std::max(guess.whole, static_cast<int>(guess.mostReal)));
    return std::ranges::any_of(interface_.descriptors, [&](const auto& entry) {
      return entry.second.count > 1 && entry.second.count <= largest;
    });
  }

  Verdict attempt(const Guess& guess) try {
    Verdict verdict{.guess = guess.name};
    const auto trialOf = [&](Pattern pattern) {
      return Trial(versions_, interface_, {shader_, interface_, settings_, guess, pattern}, verdict,
                   settings_.wantsPictures);
    };
    Trial blocks = trialOf(Pattern::Blocks);
    verdict.size = blocks.scene.native().size;
    const std::optional<Obstacle> dullness = dullnessOf(blocks.native);
    if (dullness && dullness != Obstacle::Constant) {
      verdict.obstacle = dullness;
      return verdict;
    }
    if (!blocks.passesAtScaleOne() || !passesBlocks(blocks)) return verdict;
    blocks.show();
    // A picture of one colour, such as a texture's size, still counts if the unpatched shader would draw another.
    if (dullness && !verdict.needsPatch) verdict.obstacle = dullness;
    if (dullness) return verdict;
    Trial ramps = trialOf(Pattern::Ramps);
    std::optional<Trial> steps;
    for (const float scale : std::set{kExactScale, settings_.scale}) {
      ramps.scaleBy(scale);
      if (!ramps.passes(compareRamps) || (scale > 1 && blocksAreUneven(scale) && !ramps.passes(findStrays))) break;
      if (!isWhole(scale) || ramps.wouldPass(compareMeans)) continue;
      // The means differ on ramps, but that may be right: a shader that shows a texture's lowest bits magnifies the
      // detail inside each native texel. Steps have no such detail, though other shaders magnify their edges. So the
      // test fails only if both differ, as they do when a pattern that the shader makes itself is lost.
      if (!steps) steps.emplace(trialOf(Pattern::Steps));
      steps->scaleBy(scale);
      if (!steps->passes(compareMeans)) break;
    }
    return verdict;
  } catch (const Unrunnable& error) {
    if (error.obstacle != Obstacle::Endless) throw;
    return {.obstacle = error.obstacle, .detail = error.what()};  // the loops may end with the next guess
  }

  bool passesBlocks(Trial& trial) const {
    trial.scaleBy(kExactScale);
    if (!trial.passesBuffers() || !trial.passes(compareCentres) || !trial.passes(findStrays)) return false;
    if (shader_.patched != shader_.original) trial.tryUnpatched();
    if (settings_.scale == kExactScale) return true;

    const bool wasBlocky = trial.isBlocky();
    trial.scaleBy(settings_.scale);
    if (blocksAreUneven(settings_.scale)) return true;
    return trial.passesBuffers() && (std::fmod(settings_.scale, 2.F) != 1 || trial.passes(compareCentres)) &&
           (!wasBlocky || trial.passes(compareTexels)) && trial.passes(findStrays);
  }

  static bool isWhole(float scale) { return scale == std::floor(scale); }

  /// Whether the scale makes the pattern of blocks unfit for comparing. At scale 1.5 a block is 1 or 2 host texels
  /// wide, so a sample near its edge may rightly land in the next block. A fetch stays in its block, except below scale
  /// 1, where some blocks are lost.
  [[nodiscard]] bool blocksAreUneven(float scale) const {
    const auto isSampled = [](const Texture& texture) { return texture.usage.hasAny({Usage::Sample, Usage::Gather}); };
    return !isWhole(scale) && (scale < 1 || std::ranges::any_of(shader_.report.textures, isSampled));
  }

  Versions& versions_;
  const Shader& shader_;
  const Interface& interface_;
  const Settings& settings_;
};

}  // namespace

Verifier::Verifier(std::string deviceName)
    : wanted_(std::move(deviceName)), device_(std::make_unique<Device>(wanted_)) {}

Verifier::~Verifier() = default;

std::string Verifier::deviceName() const { return device_->properties.deviceName; }

Verdict Verifier::verify(const Shader& shader, Interface interface, const Settings& settings,
                         const std::function<void(Turn)>& announce) {
  if (device_->isLost()) device_ = std::make_unique<Device>(wanted_);
  std::optional<Place> alarm;
  if (hasLoops(shader.original)) alarm = addAlarm(interface);
  Versions versions(*device_, shader, interface, alarm, announce);
  return Examination(versions, shader, interface, settings).run();
}

}  // namespace renderscale::verify
