#include "lattice/ordered/machine_code.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "lattice/simd.hpp"

// A sanitizer could not see into this code, so a build with one does without.
#if defined(__x86_64__) && defined(__AVX2__) && defined(__FMA__) && !defined(__SANITIZE_ADDRESS__) && \
    __has_include(<xbyak/xbyak.h>)
#include <xbyak/xbyak.h>

namespace bora::ordered {

class MachineCode::Assembler : Xbyak::CodeGenerator {
  static constexpr int lanes = Simd<float>::size, vector_bytes = lanes * sizeof(float), most_rows = 9;

 public:
  Assembler() : CodeGenerator(1 << 14, Xbyak::DontSetProtectRWE) {}
  ~Assembler() override { setProtectModeRW(false); }

  /// A system may forbid running code that a program has made.
  bool may_run() { return setProtectModeRE(false); }

  Function assemble(const Loop& loop, const Program& program, const Assignment& assignment) {
    setProtectModeRW();
    reset();
    loop_ = &loop;
    numbers_ = assignment.numbers;
    constants_.clear();

    int rows = 0;
    for (const auto* places : {&loop.inputs, &loop.outputs}) {
      for (const Place& place : *places)
        rows = std::max(rows, place.in == Place::In::row ? place.row + 1 : 0);
    }
    for (int row = first_saved; row < rows; ++row) push(rows_.at(row));
    for (int row = 0; row < rows; ++row) mov(rows_[row], ptr[rdi + row * sizeof(void*)]);
    Xbyak::Label table, again, done;
    lea(rdi, ptr[rip + table]);

    for (const Instruction& instruction : program.before) put(instruction);
    put_round(program, true, false);
    jge(done, T_NEAR);
    align(32);
    L(again);
    put_round(program, true, true);
    jl(again);
    L(done);
    put_round(program, false, true);
    for (int row = rows - 1; row >= first_saved; --row) pop(rows_[row]);
    vzeroupper();
    ret();

    align(cache_line);
    L(table);
    for (const std::uint32_t constant : constants_) {
      for (int lane = 0; lane < lanes; ++lane) dd(constant);
    }
    setProtectModeRE();
    return getCode<Function>();
  }

 private:
  void put_round(const Program& program, bool early, bool late) {
    for (int line = 0; early && line < loop_->lines; ++line) prefetcht1(ptr[r8 + line * cache_line]);
    for (const Instruction& instruction : program.loop) {
      if (instruction.is_late ? late : early) put(instruction);
    }
    if (!early) return;
    if (loop_->lines > 0) add(r8, loop_->state_size * vector_bytes);
    add(rcx, loop_->state_size * vector_bytes);
    add(rsi, lanes);
    cmp(rsi, rdx);
  }

  Xbyak::Xmm vector(int number) const {
    return Xbyak::Xmm(number == none ? 0 : numbers_[number],
                      lanes == 16 ? Xbyak::Operand::ZMM : Xbyak::Operand::YMM, 8 * vector_bytes);
  }

  Xbyak::Address address(const Node& node, bool is_late) {
    const Place place = node.operation == Operation::literal ? Place{.value = node.value}
                        : node.operation == Operation::input ? loop_->inputs.at(node.place)
                                                             : loop_->outputs.at(node.place);
    const int offset = 4 * place.offset, lag = is_late ? vector_bytes : 0;
    if (place.in == Place::In::row) return ptr[rows_[place.row] + rsi * 4 + (offset - lag)];
    if (place.in == Place::In::state) return ptr[rcx + (offset - lag * loop_->state_size)];
    const auto bits = std::bit_cast<std::uint32_t>(place.value);
    const auto number = std::ranges::find(constants_, bits) - constants_.begin();
    if (number == std::ssize(constants_)) constants_.push_back(bits);
    return ptr[rdi + number * vector_bytes];
  }

  void put(const Instruction& instruction) {
    if (instruction.third != none) return put(instruction, vector(instruction.third));
    const Xbyak::Address memory = address(instruction.memory, instruction.is_late);
    if (instruction.operation != Operation::output) return put(instruction, memory);
    loop_->past_cache ? vmovntps(memory, vector(instruction.second))
                      : vmovaps(memory, vector(instruction.second));
  }

  void put(const Instruction& instruction, const Xbyak::Operand& third) {
    const Xbyak::Xmm to = vector(instruction.to), second = vector(instruction.second);
    const auto fused = [&](auto... forms) {
      const int form = instruction.form == 132 ? 0 : instruction.form == 213 ? 1 : 2;
      (this->*std::array{forms...}[form])(to, second, third);
    };
    switch (instruction.operation) {
      case Operation::add:
        return vaddps(to, second, third);
      case Operation::subtract:
        return vsubps(to, second, third);
      case Operation::multiply:
        return vmulps(to, second, third);
      case Operation::divide:
        return vdivps(to, second, third);
      case Operation::mad:
        return fused(&Assembler::vfmadd132ps, &Assembler::vfmadd213ps, &Assembler::vfmadd231ps);
      case Operation::product_less:
        return fused(&Assembler::vfmsub132ps, &Assembler::vfmsub213ps, &Assembler::vfmsub231ps);
      case Operation::less_product:
        return fused(&Assembler::vfnmadd132ps, &Assembler::vfnmadd213ps, &Assembler::vfnmadd231ps);
      default:
        return vmovups(to, third);
    }
  }

  // The function's arguments come in rdi, rsi, rdx, rcx and r8. Once the rows are read, rdi points at the
  // constants.
  const std::array<Xbyak::Reg64, most_rows> rows_{rax, r9, r10, r11, rbx, rbp, r12, r13, r14};
  static constexpr int first_saved = 4;  ///< of those, the first that the caller expects back

  const Loop* loop_ = nullptr;
  std::vector<int> numbers_;
  std::vector<std::uint32_t> constants_;
};

}  // namespace bora::ordered

#else

class bora::ordered::MachineCode::Assembler {
 public:
  static bool may_run() { return false; }
  static Function assemble(const Loop&, const Program&, const Assignment&) { return nullptr; }
};

#endif

namespace bora::ordered {

bool MachineCode::is_available() { return Assembler().may_run(); }

MachineCode::MachineCode() : assembler_(std::make_unique<Assembler>()) {}
MachineCode::~MachineCode() = default;

MachineCode::Function MachineCode::assemble(const Loop& loop, const Program& program,
                                            const Assignment& assignment) {
  return assembler_->assemble(loop, program, assignment);
}

}  // namespace bora::ordered
