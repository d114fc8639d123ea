// Puts the schedule behind a lock, and does its waiting.
#include <condition_variable>
#include <mutex>
#include <utility>

#include <renderscale/pacing.hpp>

#include "runtime/pacing/schedule.hpp"

namespace renderscale {
namespace {

using namespace std::chrono_literals;
using Lock = std::unique_lock<std::mutex>;

/// An event can't wake a vsync timer, or a thread that sleeps on the caller's own Clock, so they look again this often.
constexpr Duration kPollInterval = 500us;
constexpr Duration kLongestSpin = 2ms;
constexpr int kOversleepSamples = 8;

}  // namespace

struct Pacer::State {
  explicit State(Clock* hostClock) : clock(hostClock) {}

  [[nodiscard]] Time now() const { return clock != nullptr ? clock->now() : Time(std::chrono::steady_clock::now()); }

  /// An event can't lie in the future, so a later time counts as now.
  [[nodiscard]] Time past(std::optional<Time> time) const { return std::min(time.value_or(Time::max()), now()); }

  /// Applies an event to the schedule, and wakes whoever waits on it.
  template <class Event>
  auto report(Event event) {
    const Lock lock(mutex);
    changed.notify_all();  // they wake once the lock is free
    return event(schedule);
  }

  /// Waits until the time that `end(now)` returns, and asks for it again after each event. Returns the time of waking.
  template <class End>
  Time waitUntil(Lock& lock, End end) {
    for (;;) {
      const Time time = now();
      const Time until = end(time);
      if (until <= time) return time;
      if (clock != nullptr) {
        lock.unlock();
        clock->sleepUntil(std::min(until, time + kPollInterval));
        lock.lock();
      } else {
        sleep(lock, until);
      }
    }
  }

  /// The system wakes a sleeper a little late. So this asks to be woken that much earlier, and spins for the rest.
  void sleep(Lock& lock, Time until) {
    const Time wake = until - oversleep;
    if (now() >= wake) {
      lock.unlock();
      while (now() < until) continue;
      lock.lock();
    } else if (changed.wait_until(lock, wake) == std::cv_status::timeout) {
      oversleep += (std::clamp(now() - wake, 0ns, kLongestSpin) - oversleep) / kOversleepSamples;
    }
  }

  Clock* const clock;
  std::mutex mutex;
  std::condition_variable changed;
  pacing::Schedule schedule;
  /// Shared, so that a custom wait can run outside the lock while the options change.
  std::shared_ptr<const PacerOptions> options;
  Duration oversleep{};
};

Pacer::Pacer(PacerOptions options, Clock* clock) : state_(std::make_unique<State>(clock)) {
  setOptions(std::move(options));
}

Pacer::~Pacer() = default;

void Pacer::setOptions(PacerOptions options) {
  auto shared = std::make_shared<const PacerOptions>(std::move(options));
  state_->report([&](auto& schedule) {
    schedule.setOptions(*shared);
    state_->options.swap(shared);
  });
}

PacerOptions Pacer::options() const {
  const Lock lock(state_->mutex);
  return *state_->options;
}

FrameId Pacer::beginFrame() {
  const Time called = now();
  Lock lock(state_->mutex);
  pacing::Schedule& schedule = state_->schedule;
  if (const auto current = state_->options; current->mode == PacingMode::Custom && current->customWait) {
    const FrameId next = schedule.frames().newest() + 1;
    lock.unlock();
    current->customWait(next);
    lock.lock();
  }
  const Time start = state_->waitUntil(lock, [&](Time time) { return schedule.beforeStart(time).end(); });
  return schedule.begin(start, start - called);
}

Time Pacer::nextFrameStart() {
  const Lock lock(state_->mutex);
  const Time time = now();
  const pacing::Wait wait = state_->schedule.beforeStart(time);
  // This is not clamped to the present. The caller compares it with a time that it read just before, which would then
  // always seem too early.
  return std::max({wait.planned, std::min(wait.giveUp, time + kPollInterval), Time{}});
}

FrameId Pacer::beginFrameNow() {
  return state_->report([&](auto& schedule) { return schedule.beginByTimer(now()); });
}

void Pacer::skipFrame(FrameId frame) {
  state_->report([&](auto& schedule) { schedule.skip(frame); });
}

bool Pacer::submittedPart(FrameId frame) {
  const Lock lock(state_->mutex);
  return state_->schedule.submittedPart(frame, now());
}

void Pacer::partFinished(FrameId frame, std::optional<Time> time) {
  const Time when = state_->past(time);
  const Lock lock(state_->mutex);
  state_->schedule.partFinished(frame, when);
}

FrameId Pacer::submitted(FrameId frame) {
  return state_->report([&](auto& schedule) { return schedule.submitted(frame, now()); });
}

void Pacer::waitToPresent(FrameId frame) {
  const Time called = now();
  Lock lock(state_->mutex);
  pacing::Schedule& schedule = state_->schedule;
  const Time end = state_->waitUntil(lock, [&](Time time) { return schedule.beforePresent(frame, time).end(); });
  schedule.presenting(frame, end, end - called);
}

void Pacer::blockedSince(FrameId frame, Time since) {
  state_->report([&](auto& schedule) { schedule.blocked(frame, since, now()); });
}

void Pacer::gpuFinished(FrameId frame, std::optional<Time> time) {
  const Time when = state_->past(time);
  state_->report([&](auto& schedule) { schedule.gpuFinished(frame, when); });
}

void Pacer::displayed(FrameId frame, std::optional<Time> time) {
  const Time when = state_->past(time);
  state_->report([&](auto& schedule) { schedule.displayed(frame, when); });
}

void Pacer::discarded(FrameId frame) {
  state_->report([&](auto& schedule) { schedule.discarded(frame); });
}

void Pacer::setDisplay(DisplayState display) {
  state_->report([&](auto& schedule) { schedule.setDisplay(display); });
}

bool Pacer::waitForGpu(FrameId frame) {
  Lock lock(state_->mutex);
  const pacing::FrameLog& frames = state_->schedule.frames();
  state_->waitUntil(lock, [&](Time) { return frames.gpuDeadline(frame); });
  return frames.gpuDeadline(frame) == pacing::kLongAgo;
}

Time Pacer::now() const { return state_->now(); }

PacerStatus Pacer::status() const {
  const Lock lock(state_->mutex);
  return state_->schedule.status();
}

std::span<FrameTimings> Pacer::timings(std::span<FrameTimings> buffer) const {
  const Lock lock(state_->mutex);
  const pacing::FrameLog& frames = state_->schedule.frames();
  const auto filled = buffer.first(std::min<size_t>(buffer.size(), frames.newest() + 1 - frames.oldest()));
  FrameId id = frames.newest() - filled.size();
  for (FrameTimings& timings : filled) timings = frames[++id].timings();
  return filled;
}

}  // namespace renderscale
