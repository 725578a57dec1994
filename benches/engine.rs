//! Micro-benchmarks of the kernel and the index, and of whole jumps.
//!
//! The kernel and the index are private, so each is reached by the public call that does least else.

use std::hint::black_box;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use lifeleap::{Int, Options, Pattern, Rule, Symmetry, Universe};

/// A random square. Its leaves are all different, so nothing is found in the cache.
fn soup(side: u64, rule: &str) -> Universe {
    let hasher = ahash::RandomState::with_seeds(1, 2, 3, 4);
    let cells = (0..side * side).filter(|at| hasher.hash_one(at) & 1 == 0);
    let pattern = Pattern::from_cells(cells.map(|at| (at % side, at / side))).unwrap();
    Universe::new(pattern, rule.parse::<Rule>().unwrap()).unwrap()
}

/// A copy with an empty cache, on one thread.
fn cold(universe: &Universe) -> Universe {
    let mut options = Options::default();
    options.threads = Some(1);
    universe.clone().with_options(&options).unwrap()
}

/// A young soup has no repeats, so its time goes into base cases.
fn kernel(criterion: &mut Criterion) {
    let (side, generations): (u64, u64) = (512, 256);
    let mut group = criterion.benchmark_group("kernel");
    group.throughput(Throughput::Elements(side * side * generations));
    for rule in ["B3/S23", "B36/S23", "B3678/S34678", "B3/S2-i34q"] {
        let start = soup(side, rule);
        let step = |universe: &mut Universe| universe.step(generations).unwrap();
        group.bench_function(rule, |bencher| {
            bencher.iter_batched_ref(|| cold(&start), step, BatchSize::LargeInput);
        });
    }
}

/// Copying a tree inserts each of its squares, and reflecting it a second time finds each.
fn index(criterion: &mut Criterion) {
    let side: u64 = 4096;
    let start = cold(&soup(side, "B3/S23"));
    let mut group = criterion.benchmark_group("index");
    group.throughput(Throughput::Elements((side / 32).pow(2) * 4 / 3));
    group.bench_function("insert", |bencher| bencher.iter(|| cold(black_box(&start))));
    group.bench_function("find", |bencher| {
        bencher.iter(|| start.pattern().transform(Symmetry::FlipY))
    });
}

fn jumps(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("jumps");
    for (name, generations) in
        [("gosper-gun", "2^40"), ("gosper-gun", "10^12"), ("acorn", "2^40"), ("glider", "2^10000")]
    {
        let (start, count): (Universe, Int) =
            (Universe::load(name).unwrap(), generations.parse().unwrap());
        let jump = |universe: &mut Universe| universe.step(&count).unwrap();
        group.bench_function(format!("{name} to {generations}"), |bencher| {
            bencher.iter_batched_ref(|| cold(&start), jump, BatchSize::LargeInput);
        });
    }
}

criterion_group!(benches, kernel, index, jumps);
criterion_main!(benches);
