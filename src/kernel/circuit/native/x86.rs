//! Encodes instructions for AVX2 or AVX-512.

use iced_x86::{Code, Encoder, IcedError, Instruction as X86, MemoryOperand, Register};

use super::allocate::{MachineInstruction, Storage};
use crate::kernel::circuit::formula::Operator;

/// A function of the System V convention, whose one argument points to the slots. `is_wide` is for
/// AVX-512.
pub(super) fn encode(code: &[MachineInstruction], is_wide: bool) -> Result<Vec<u8>, IcedError> {
    use Code::*;
    let pick = |avx2: Code, avx512: Code| if is_wide { avx512 } else { avx2 };
    let (first, bytes) = if is_wide { (Register::ZMM0, 64) } else { (Register::YMM0, 32) };
    let register = |number: usize| first + number as u32;
    let slot = |slot: usize| MemoryOperand::with_base_displ(Register::RDI, slot as i64 * bytes);
    let copy = pick(VEX_Vmovdqu_ymm_ymmm256, EVEX_Vmovdqu64_zmm_k1z_zmmm512);
    let store = pick(VEX_Vmovdqu_ymmm256_ymm, EVEX_Vmovdqu64_zmmm512_k1z_zmm);
    let add = pick(VEX_Vpaddq_ymm_ymm_ymmm256, EVEX_Vpaddq_zmm_k1z_zmm_zmmm512b64);
    let shift_down = pick(VEX_Vpsrlq_ymm_ymm_imm8, EVEX_Vpsrlq_zmm_k1z_zmmm512b64_imm8);
    let ternary = EVEX_Vpternlogq_zmm_k1z_zmm_zmmm512b64_imm8;
    let binary = |operator: Operator| match operator {
        Operator::And => pick(VEX_Vpand_ymm_ymm_ymmm256, EVEX_Vpandq_zmm_k1z_zmm_zmmm512b64),
        Operator::Or => pick(VEX_Vpor_ymm_ymm_ymmm256, EVEX_Vporq_zmm_k1z_zmm_zmmm512b64),
        Operator::Xor => pick(VEX_Vpxor_ymm_ymm_ymmm256, EVEX_Vpxorq_zmm_k1z_zmm_zmmm512b64),
        Operator::AndNot => pick(VEX_Vpandn_ymm_ymm_ymmm256, EVEX_Vpandnq_zmm_k1z_zmm_zmmm512b64),
    };
    let mut encoder = Encoder::try_new(64)?;
    for instruction in code {
        let instruction = match *instruction {
            MachineInstruction::Copy(to, Storage::Register(from)) => {
                X86::with2(copy, register(to), register(from))
            }
            MachineInstruction::Copy(to, Storage::Slot(from)) => {
                X86::with2(copy, register(to), slot(from))
            }
            MachineInstruction::Store(to, from) => X86::with2(store, slot(to), register(from)),
            // More of a core's units can add than can shift.
            MachineInstruction::ShiftUp(to, from) => {
                X86::with3(add, register(to), register(from), register(from))
            }
            MachineInstruction::ShiftDown(to, from) => {
                X86::with3(shift_down, register(to), register(from), 1u32)
            }
            MachineInstruction::Binary(operator, to, a, Storage::Register(b)) => {
                X86::with3(binary(operator), register(to), register(a), register(b))
            }
            MachineInstruction::Binary(operator, to, a, Storage::Slot(b)) => {
                X86::with3(binary(operator), register(to), register(a), slot(b))
            }
            MachineInstruction::Ternary(table, a, b, Storage::Register(c)) => {
                X86::with4(ternary, register(a), register(b), register(c), u32::from(table))
            }
            MachineInstruction::Ternary(table, a, b, Storage::Slot(c)) => {
                X86::with4(ternary, register(a), register(b), slot(c), u32::from(table))
            }
        };
        encoder.encode(&instruction?, 0)?;
    }
    encoder.encode(&X86::with(Retnq), 0)?;
    Ok(encoder.take_buffer())
}
