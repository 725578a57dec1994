//! Holds the primitives of every instruction set to their definitions.

use super::{InstructionSet, Task};
use crate::kernel::lanes::Lanes;

struct Primitives;

impl Task for Primitives {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        let words: Vec<u32> = (1..=V::WORDS as u32).map(|n| n.wrapping_mul(0x9e37_79b9)).collect();
        let check = |name: &str, register: V, word: &dyn Fn(usize) -> u32| {
            let mut found = vec![0; V::WORDS];
            register.store_words(&mut found);
            assert_eq!(found, (0..V::WORDS).map(word).collect::<Vec<u32>>(), "{name}");
        };
        let register = V::load_words(&words);
        check("up", register.shift_words_up(23), &|at| words[at] << 23);
        check("down", register.shift_words_down(3), &|at| words[at] >> 3);
        check("push", register.push_word(7), &|at| if at == 0 { 7 } else { words[at - 1] });
        assert_eq!(register.last_word(), words[V::WORDS - 1]);
        for at in 0..V::WORDS {
            let mut words = words.clone();
            words[at] = 0;
            assert_eq!(V::load_words(&words).zero_words(), 1 << at);
        }
        let ([even, odd], twice) = (register.unzip(register.shift_words_up(1)), 2 * V::WORDS);
        let both: Vec<u32> = (0..twice).map(|at| words[at % V::WORDS] << (at / V::WORDS)).collect();
        check("even", even, &|at| both[at / 2 * 4 + at % 2]);
        check("odd", odd, &|at| both[at / 2 * 4 + 2 + at % 2]);
        for mask in 0..1 << V::WORDS {
            let is_kept = |at: usize| mask >> at & 1 == 1;
            let kept: Vec<u32> =
                (0..V::WORDS).filter(|at| is_kept(*at)).map(|at| words[at]).collect();
            let mut compressed = vec![0; V::WORDS];
            register.compress_words(mask).store_words(&mut compressed);
            assert_eq!(compressed[..kept.len()], kept);
            check("expand", V::expand_words(&kept, mask), &|at| words[at] * u32::from(is_kept(at)));
        }
        let quads = words.as_chunks::<4>().0;
        check("quads", V::load_quads(|place| &quads[place]), &|at| words[at]);
        (0..V::QUADS).for_each(|place| assert_eq!(register.quad(place), quads[place]));
        for by in -4..=4 {
            let slid = |at: usize| quads[at / 4].get((at % 4).wrapping_add_signed(by as isize));
            check("slide", register.slide_quads(by), &|at| slid(at).copied().unwrap_or(0));
        }
    }
}

#[test]
fn words_and_quads_move_as_they_are_defined_to() {
    InstructionSet::available().for_each(|set| set.run(Primitives));
}
