#include "patch/random/program.hpp"

#include <algorithm>

#include "patch/random/dice.hpp"

namespace renderscale::test {
namespace {

using Kind = Coordinate::Kind;

// The rows of the phase table.

Coordinate madeWhole(double x) { return {static_cast<int>(std::floor(x)), Kind::Traced, fract(x)}; }

Coordinate kept(Coordinate a, int value) {
  a.value = value;
  return a;
}

Coordinate withPhase(Coordinate a, int value, double phase) {
  if (a.kind == Kind::Traced) a.phase = phase;
  if (a.kind == Kind::OwnPhase) a.kind = Kind::Unspecified;
  return kept(a, value);
}

Coordinate flipped(const Coordinate& a, int value) { return withPhase(a, value, 1 - a.phase); }

Coordinate anythingElse(const Coordinate& a, const Coordinate& b, int value) {
  return {value, a.kind == Kind::Same && b.kind == Kind::Same ? Kind::Same : Kind::OwnPhase};
}

Coordinate sum(const Coordinate& a, const Coordinate& b) {
  const int value = a.value + b.value;
  if (b.kind == Kind::Same) return kept(a, value);
  return a.kind == Kind::Same ? kept(b, value) : anythingElse(a, b, value);
}

Coordinate difference(const Coordinate& a, const Coordinate& b) { return sum(a, flipped(b, -b.value)); }

Coordinate product(Coordinate a, int k) {
  a.multiplied = a.kind != Kind::Same;
  return k < 0 ? flipped(a, a.value * k) : kept(a, a.value * k);
}

Coordinate quotient(const Coordinate& a, int k, int value) {
  if (a.multiplied && a.kind == Kind::Traced) return anythingElse(a, a, value);
  return withPhase(a, value, ((a.value % k + k) % k + a.phase) / k);
}

/// A float that was multiplied may also count as scaled by a ratio, which follows the continuous aim.
Coordinate floatQuotient(const Coordinate& a, int k, int value) {
  return a.multiplied ? Coordinate{value, Kind::Unspecified} : quotient(a, k, value);
}

// The programs.

/// Every kind of place that holds an integer, and the model's number for it. Some name the same place.
const std::pair<const char*, size_t> kPlaces[] = {{"local", 0},        {"global", 1},         {"registers[0]", 2},
                                                  {"registers[1]", 3}, {"registers[one]", 3}, {"pair.x", 4},
                                                  {"pair.y", 5},       {"pair[one]", 5},      {"box.value", 6}};

struct State {
  Point pixel;
  std::array<Coordinate, 7> places{};
  Coordinate counter{};   ///< `i` of the innermost loop
  Coordinate argument{};  ///< `argument` of the running helper
};

/// GLSL, and what running it does.
template <class Result>
struct Piece {
  std::string text;
  std::function<Result(State&)> run;
};
using Expression = Piece<Coordinate>;
using Condition = Piece<bool>;
using Statement = Piece<void>;

/// Replaces each `@` with the next part.
std::string fill(std::string text, std::initializer_list<std::string> parts) {
  for (const std::string& part : parts) text.replace(text.find('@'), 1, part);
  return text;
}

/// Every draw from the generator is a statement of its own, because compilers order arguments differently.
class Generator {
public:
  explicit Generator(uint32_t seed) : dice_(seed) {}

  RandomProgram program() {
    std::vector<Statement> statements;
    for (const auto& place : kPlaces) statements.push_back(assignment(place, start()));
    for (int i = 0; i < 5; ++i) statements.push_back(statement(2));
    const Statement body = sequence(statements);
    const Expression x = expression(1);
    const Expression y = expression(1);
    return {{fill("const int i = 0; int local; ivec2 pair; Box box;\n@color = texelFetch(source, ivec2(@, @) & 63, 0);",
                  {body.text, x.text, y.text}),
             "struct Box { float weight; int value; }; int global; int registers[2];\n" + helpers_},
            [=](Point pixel) {
              State state{pixel};
              body.run(state);
              const auto masked = [](const Coordinate& a) { return kept(a, a.value & 63); };
              return std::array{masked(x.run(state)), masked(y.run(state))};
            }};
  }

private:
  int between(int low, int high) { return low + static_cast<int>(dice_.below(static_cast<uint32_t>(high - low + 1))); }
  const auto& anyPlace() { return kPlaces[between(0, std::size(kPlaces) - 1)]; }

  Expression constant() {
    const int k = between(2, 40);
    return {std::to_string(k) + (between(0, 1) == 0 ? "" : " * one"), [k](State&) { return Coordinate{k}; }};
  }

  /// The odd factors keep pixel centres from landing on whole numbers, where a float's error would decide.
  Expression start() {
    const bool useY = between(0, 1) == 0;
    const std::string axis = useY ? "y" : "x";
    const auto along = [useY](const State& state) { return useY ? state.pixel.y : state.pixel.x; };
    switch (between(0, 4)) {
      case 0: return constant();
      case 1:
        return {fill("int(gl_FragCoord.@ * 0.713 + 0.0137)", {axis}),
                [=](State& state) { return madeWhole(along(state) * 0.713 + 0.0137); }};
      case 2:
        return {fill("int(floor(9.0137 - gl_FragCoord.@ * 1.31))", {axis}),
                [=](State& state) { return madeWhole(9.0137 - along(state) * 1.31); }};
      default: return {"p." + axis, [=](State& state) { return madeWhole(along(state)); }};
    }
  }

  Expression leaf() {
    if (inHelper_) return {"argument", [](State& state) { return state.argument; }};
    const auto& place = anyPlace();
    return {place.first, [number = place.second](State& state) { return state.places[number]; }};
  }

  Condition condition() {
    const Expression a = leaf();
    const int mask = 1 << between(0, 2);
    return {fill("(@ & @) == 0", {a.text, std::to_string(mask)}),
            [=](State& state) { return (a.run(state).value & mask) == 0; }};
  }

  /// Factors and divisors come from the uniform `one`, so that the optimizer can't fold them into other rows.
  Expression unary(const Expression& a) {
    using C = const Coordinate&;
    const std::pair<const char*, Coordinate (*)(C)> kOperations[] = {
        {"-@", [](C v) { return flipped(v, -v.value); }},
        {"~@", [](C v) { return flipped(v, ~v.value); }},
        {"@ * (3 * one)", [](C v) { return product(v, 3); }},
        {"(-2 * one) * @", [](C v) { return product(v, -2); }},
        {"@ << one", [](C v) { return product(v, 2); }},
        {"@ / (one + 2)", [](C v) { return quotient(v, 3, v.value / 3); }},
        {"@ >> 1", [](C v) { return quotient(v, 2, v.value >> 1); }},
        {"int(floor(float(@) / 4))", [](C v) { return floatQuotient(v, 4, v.value >> 2); }},
        {"(@ & 255) % 11", [](C v) { return kept(v, (v.value & 255) % 11); }},
        {"clamp(@, 3, 20)", [](C v) { return kept(v, std::clamp(v.value, 3, 20)); }},
        {"max(7, @)", [](C v) { return kept(v, std::max(v.value, 7)); }},
        {"int(float(@) + 2)", [](C v) { return kept(v, v.value + 2); }},
        {"floatBitsToInt(uintBitsToFloat(uint(@ & 255)))", [](C v) { return kept(v, v.value & 255); }},
        {"ivec3(0, @, 1).zyx.y", [](C v) { return v; }},
        {"@ ^ 5", [](C v) { return anythingElse(v, v, v.value ^ 5); }}};
    const auto& operation = kOperations[between(0, std::size(kOperations) - 1)];
    return {fill(operation.first, {a.text}),
            [a, apply = operation.second](State& state) { return apply(a.run(state)); }};
  }

  Expression binary(Expression a) {
    const int operand = between(0, 4);
    Expression b = operand == 0 ? leaf() : constant();
    if (operand == 1 && !inHelper_) b = {"i", [](State& state) { return state.counter; }};
    if (between(0, 1) == 0) std::swap(a, b);
    const auto apply = between(0, 2) == 0 ? sum : difference;
    return {fill(apply == sum ? "@ + @" : "@ - @", {a.text, b.text}),
            [=](State& state) { return apply(a.run(state), b.run(state)); }};
  }

  Expression choice(const Expression& a) {
    const Condition test = condition();
    const Expression b = leaf();
    return {fill(between(0, 1) == 0 ? "@ ? @ : @" : "pick(@, @, @)", {test.text, a.text, b.text}),
            [=](State& state) { return test.run(state) ? a.run(state) : b.run(state); }};
  }

  Expression expression(int depth) {
    if (depth == 0) return leaf();
    const Expression a = expression(depth - 1);
    const int form = between(0, 6);
    Expression result = form < 3 ? unary(a) : form < 6 ? binary(a) : choice(a);
    result.text = '(' + result.text + ')';
    return result;
  }

  /// The mask keeps values from overflowing in loops.
  static Statement assignment(const std::pair<const char*, size_t>& place, const Expression& value) {
    return {fill("@ = @ & 255;\n", {place.first, value.text}), [number = place.second, value](State& state) {
              const Coordinate result = value.run(state);
              state.places[number] = kept(result, result.value & 255);
            }};
  }

  static Statement sequence(const std::vector<Statement>& statements) {
    std::string text;
    for (const Statement& each : statements) text += each.text;
    return {text, [=](State& state) {
              for (const Statement& each : statements) each.run(state);
            }};
  }

  /// Calls a new helper for two places, which may hold different kinds of value.
  Statement calls() {
    inHelper_ = true;
    const Expression body = expression(1);
    inHelper_ = false;
    const std::string helper = "update" + std::to_string(helpers_.size());
    helpers_ += fill("void @(inout int argument) { argument = @ & 255; }\n", {helper, body.text});
    const auto call = [&](const std::pair<const char*, size_t>& place) -> Statement {
      return {fill("@(@);\n", {helper, place.first}),
              [number = place.second, update = assignment(place, body)](State& state) {
                state.argument = state.places[number];
                update.run(state);
              }};
    };
    return sequence({call(anyPlace()), call(anyPlace())});
  }

  Statement branch(int depth) {
    const Condition test = condition();
    const Statement yes = statement(depth);
    const Statement no = statement(depth);
    const char* form =
        between(0, 1) == 0 ? "if (@) {\n@} else {\n@}\n" : "switch (int(@)) {\ncase 1: @break;\ndefault: @}\n";
    return {fill(form, {test.text, yes.text, no.text}), [=](State& state) { (test.run(state) ? yes : no).run(state); }};
  }

  Statement loop(int depth) {
    const int count = between(2, 3);
    const Statement body = sequence({statement(depth), statement(depth)});
    return {fill("for (int i = 0; i < @ * one; ++i) {\n@}\n", {std::to_string(count), body.text}), [=](State& state) {
              const Coordinate outer = state.counter;
              for (int i = 0; i < count; ++i) {
                state.counter = {i};
                body.run(state);
              }
              state.counter = outer;
            }};
  }

  Statement statement(int depth) {
    switch (between(depth > 0 ? 0 : 2, 5)) {
      case 0: return branch(depth - 1);
      case 1: return loop(depth - 1);
      case 2: return calls();
      default: {
        const auto& place = anyPlace();
        return assignment(place, expression(between(1, 2)));
      }
    }
  }

  Dice dice_;
  std::string helpers_ = "int pick(bool first, int a, int b) { return mix(b, a, first); }\n";
  bool inHelper_ = false;
};

}  // namespace

RandomProgram randomProgram(uint32_t seed) { return Generator(seed).program(); }

}  // namespace renderscale::test
