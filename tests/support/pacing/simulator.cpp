#include "support/pacing/simulator.hpp"

#include <algorithm>
#include <deque>
#include <utility>

namespace renderscale::test {

using namespace std::chrono_literals;

Simulator::Simulator(Scenario played, PacerOptions options)
    : scenario(std::move(played)), pacer(std::move(options), this) {
  if (scenario.display) pacer.setDisplay(scenario.display->offers);
}

void Simulator::sleepUntil(Time time) {
  if (events_.empty() || events_.begin()->first > time) {
    now_ = std::max(now_, time);
    return;
  }
  const auto event = events_.extract(events_.begin());
  now_ = std::max(now_, event.key());
  event.mapped()();
}

void Simulator::pass(Duration duration) {
  for (const Time end = now_ + duration; now_ < end;) sleepUntil(end);
}

void Simulator::at(Time time, std::function<void()> event) { events_.emplace(time, std::move(event)); }

std::vector<FrameTimings> Simulator::play(size_t count) {
  const size_t first = frames_.size();
  for (size_t i = 0; i < count; ++i) {
    const FrameId id = marksInput ? pacer.beginFrame() : kUnmarkedFrame;
    const Time input = now_;
    const Work work = nextWork();
    const Work left = submitParts(id, work);
    pass(left.cpu);
    const auto& display = scenario.display;
    // An image is released when the one after it is shown.
    if (display && display->images > 0) waitForDisplay(id, display->images - 1);
    const size_t index = submit(id, input, work, left.gpu);
    pacer.waitToPresent(frames_[index].id);
    if (display && display->blocksInPresent) waitForDisplay(id, 1);
    present(index);
  }
  return framesFrom(first);
}

std::vector<FrameTimings> Simulator::emulate(size_t vsyncs, Guest guest) {
  const size_t first = frames_.size();
  Time guestFree = now_;
  Time rendererFree = now_;
  struct Drawn {
    size_t vsync;
    FrameId id;
    Work work;
    Time done;
  };
  std::deque<Drawn> unflipped;
  vsyncTimes.clear();
  for (size_t vsync = 0; vsync < vsyncs; ++vsync) {
    while (pacer.nextFrameStart() > now_) pass(pacer.nextFrameStart() - now_);
    const FrameId id = pacer.beginFrameNow();
    vsyncTimes.push_back(now_);
    if (vsync % guest.cycle < guest.draws) {
      const Work work = nextWork();
      guestFree = std::max(guestFree, now_) + work.cpu;
      unflipped.push_back({vsync, id, work, guestFree});
    }
    if (unflipped.empty() || unflipped.front().vsync + guest.flipsAfter > vsync) continue;
    const Drawn drawn = unflipped.front();
    unflipped.pop_front();
    rendererFree = std::max({rendererFree, drawn.done, now_}) + drawn.work.cpu;
    at(rendererFree, [=, this, input = vsyncTimes[drawn.vsync]] {
      present(submit(drawn.id, input, {2 * drawn.work.cpu, drawn.work.gpu}, drawn.work.gpu));
    });
  }
  pass(rendererFree + 1ns - now_);
  return framesFrom(first);
}

Work Simulator::nextWork() { return scenario.load(started_++); }

Work Simulator::submitParts(FrameId id, Work work) {
  Work left = work;
  for (const Part& part : scenario.parts) {
    const Work share{fromMs(toMs(work.cpu) * part.cpu), fromMs(toMs(work.gpu) * part.gpu)};
    pass(share.cpu);
    const Time finished = runOnGpu(share.gpu);
    if (marksParts && pacer.submittedPart(id)) at(finished, [=, this] { pacer.partFinished(id); });
    left = {left.cpu - share.cpu, left.gpu - share.gpu};
  }
  return left;
}

Time Simulator::runOnGpu(Duration work) { return gpuFree_ = std::max(now_, gpuFree_) + work; }

void Simulator::waitForDisplay(FrameId id, size_t framesBefore) {
  if (shown_.size() <= framesBefore) return;
  const Time began = now_;
  const Time shown = shown_[shown_.size() - framesBefore];
  if (shown > now_) pass(shown - now_ + fromMs(toMs(scenario.display->reportJitter) * noise(shown_.size())));
  pacer.blockedSince(id, began);
}

size_t Simulator::submit(FrameId id, Time input, Work whole, Duration gpuLeft) {
  id = pacer.submitted(id);
  const Time finished = runOnGpu(gpuLeft);
  frames_.push_back(
      {.id = id, .input = input, .submitted = now_, .gpuFinished = finished, .cpu = whole.cpu, .gpu = whole.gpu});
  at(finished, [=, this] { pacer.gpuFinished(id); });
  return frames_.size() - 1;
}

void Simulator::present(size_t index) {
  if (!scenario.display || reports == Reports::Hidden) return;
  const SimulatedDisplay& display = *scenario.display;
  FrameTimings& frame = frames_[index];
  const Duration period = fromMs(1000 / display.rate);
  Time shown = std::max(now_, *frame.gpuFinished) + display.lead;
  if (!shown_.empty()) shown = std::max(shown, shown_.back() + period);
  if (!display.variable) shown = Time((shown.time_since_epoch() + period - 1ns) / period * period);
  if (noise(SIZE_MAX / 2 + index) < display.delays) shown += period;
  shown_.push_back(shown);
  frame.displayed = shown;

  if (!display.offers.presentWait || reports == Reports::Dropped) return;
  const Duration delay = fromMs(toMs(display.reportJitter) * noise(~index));
  at(reports == Reports::AtOnce ? now_ : shown + delay, [this, id = frame.id] { pacer.displayed(id); });
}

std::vector<FrameTimings> Simulator::framesFrom(size_t first) const {
  return {frames_.begin() + static_cast<ptrdiff_t>(first), frames_.end()};
}

}  // namespace renderscale::test
