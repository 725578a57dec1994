//! Micro-benchmarks of the memory, the kernel and the index, of whole jumps, and of how work
//! grows with the number of files and results.
//!
//! The kernel and the index are private, so each is reached by the public call that does least else.

use std::fs;
use std::hint::black_box;
use std::process::{Command, Stdio};

use criterion::{BatchSize, BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use lifeleap::operations::{Merge, Operation, Search, ToValue};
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

/// A jump that is remembered, with a step of a glider in the same memory before each. The glider's
/// rule should not matter.
fn rules(criterion: &mut Criterion) {
    let rabbits = cold(&Universe::load("rabbits").unwrap());
    let mut group = criterion.benchmark_group("rules");
    for (name, rule) in [("one rule", "B3/S23"), ("two rules in turn", "B36/S23")] {
        let mut glider = Universe::load("glider").unwrap().in_context(rabbits.context()).unwrap();
        glider.set_rule(rule.parse().unwrap()).unwrap();
        group.bench_function(name, |bencher| {
            bencher.iter(|| (glider.advanced(64).unwrap(), rabbits.advanced(1 << 20).unwrap()));
        });
    }
}

/// The whole program, asked about many files. The throughput should not fall with their number.
fn one_shot(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let mut group = criterion.benchmark_group("one-shot");
    group.sample_size(10);
    for count in [500, 5000] {
        let names: Vec<String> = (0..count).map(|number| format!("{number}.rle")).collect();
        names.iter().for_each(|name| fs::write(folder.path().join(name), "bo$2bo$3o!").unwrap());
        let mut program = Command::new(env!("CARGO_BIN_EXE_lifeleap"));
        program.arg("pop").args(names).current_dir(folder.path()).stdout(Stdio::null());
        group.throughput(Throughput::Elements(count));
        group.bench_function(BenchmarkId::new("files", count), |bencher| {
            bencher.iter(|| assert!(program.status().unwrap().success()));
        });
    }
}

/// Results of one soup each, last first and with gaps between them, so that no ranges join.
fn merge(criterion: &mut Criterion) {
    let (folder, life) = (tempfile::tempdir().unwrap(), Universe::default());
    let mut search = Search::new();
    (search.seed, search.range) = (Some("bench".to_owned()), 0..1);
    let mut first = Vec::new();
    search.run(&life).unwrap().to_value().write_json(&mut first).unwrap();
    let first = String::from_utf8(first).unwrap();
    let range = |soup: u64| format!(r#""start":"{soup}","end":"{}""#, soup + 1);
    let mut group = criterion.benchmark_group("merge");
    group.sample_size(10);
    for count in [2000, 20_000] {
        let results = (0..count).rev().map(|number| first.replace(&range(0), &range(2 * number)));
        let file = folder.path().join("results.json");
        fs::write(&file, results.collect::<String>()).unwrap();
        let merge = Merge::new([file]);
        group.throughput(Throughput::Elements(count));
        group.bench_function(BenchmarkId::new("results", count), |bencher| {
            bencher.iter(|| assert_eq!(merge.run(&life).unwrap().soups(), count));
        });
    }
}

/// What this machine allows: reads at random in 256 MB, each waiting for the last or not.
fn memory(criterion: &mut Criterion) {
    const BITS: u32 = 28;
    const READS: u64 = 1 << 16;
    let mut bytes = memmap2::MmapMut::map_anon(1 << BITS).unwrap();
    #[cfg(target_os = "linux")]
    let _ = bytes.advise(memmap2::Advice::HugePage);
    bytes.fill(0);
    let bytes: &[u8] = black_box(&bytes);
    let next = |state: u64| state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
    let read = |state: u64| u64::from(bytes[(state >> (64 - BITS)) as usize]);
    let mut state: u64 = 0;
    let mut group = criterion.benchmark_group("memory");
    group.throughput(Throughput::Elements(READS));
    group.bench_function("dependent misses", |bencher| {
        bencher.iter(|| (0..READS).for_each(|_| state = next(state) + read(state)));
    });
    group.bench_function("independent misses", |bencher| {
        let mut read_next = || {
            state = next(state);
            read(state)
        };
        bencher.iter(|| (0..READS).map(|_| read_next()).sum::<u64>());
    });
}

criterion_group!(benches, memory, kernel, index, jumps, rules, one_shot, merge);
criterion_main!(benches);
