//! The files of `patterns/`, embedded. A test checks that none is left out.

macro_rules! embed {
    ($($kind:literal in $folder:literal: $($file:literal)+;)+) => {
        /// The kind, file name and text of each pattern, in the order in which they are listed.
        pub(super) const FILES: &[(&str, &str, &str)] = &[$($(
            ($kind, $file, include_str!(concat!("../../patterns/", $folder, "/", $file))),
        )+)+];
    };
}

embed! {
    "still-life" in "still-lifes":
        "block.rle" "beehive.rle" "loaf.rle" "boat.rle" "ship.rle" "tub.rle" "pond.rle"
        "long-boat.rle" "very-long-boat.rle" "eater-1.rle" "eater-2.rle" "barge.rle"
        "long-barge.rle" "mango.rle" "long-ship.rle" "very-long-ship.rle" "aircraft-carrier.rle"
        "snake.rle" "long-snake.rle" "paperclip.rle" "ship-tie.rle" "boat-tie.rle"
        "boat-tie-ship.rle" "half-bakery.rle" "bi-pond.rle" "big-s.rle" "shillelagh.rle"
        "integral-sign.rle" "canoe.rle" "hat.rle" "twin-hat.rle" "tub-with-tail.rle"
        "trans-boat-with-tail.rle" "cis-boat-with-tail.rle" "beehive-with-tail.rle"
        "trans-loaf-with-tail.rle" "dead-spark-coil.rle" "elevener.rle" "fourteener.rle"
        "moose-antlers.rle" "loop.rle" "block-on-table.rle" "table-on-table.rle" "block-on-dock.rle"
        "beehive-on-dock.rle" "scorpion.rle" "cis-mirrored-bun.rle" "bookends.rle" "spiral.rle"
        "loaf-siamese-barge.rle" "honeycomb.rle";
    "oscillator" in "oscillators":
        "blinker.rle" "toad.rle" "beacon.rle" "clock.rle" "spark-coil.rle" "bipole.rle"
        "tripole.rle" "quadpole.rle" "great-on-off.rle" "test-tube-baby.rle" "phoenix.rle"
        "pulsar.rle" "caterer.rle" "jam.rle" "mold.rle" "mazing.rle" "pinwheel.rle" "octagon-ii.rle"
        "fumarole.rle" "unix.rle" "burloaferimeter.rle" "figure-eight.rle" "koks-galaxy.rle"
        "blocker.rle" "worker-bee.rle" "merzenichs-p11.rle" "dinner-table.rle" "tumbler.rle"
        "pentadecathlon.rle" "richs-p16.rle" "queen-bee-shuttle.rle" "eureka.rle"
        "beluchenkos-p37.rle" "twin-bees-shuttle.rle" "centinal.rle" "gabriels-p138.rle"
        "duoplet.rle";
    "spaceship" in "spaceships":
        "glider.rle" "lwss.rle" "mwss.rle" "hwss.rle" "sidecar.rle" "x66.rle" "schick-engine.rle"
        "coe-ship.rle" "ecologist.rle" "25p3h1v0.1.rle" "dart.rle" "turtle.rle" "119p4h1v0.rle"
        "spider.rle" "30p5h2v0.rle" "dragon.rle" "56p6h1v0.rle" "loafer.rle" "weekender.rle"
        "copperhead.rle" "fireship.rle" "crab.rle" "canada-goose.rle" "big-glider.rle"
        "58p5h1v1.rle" "seal.rle" "lobster.rle" "2-engine-cordership.rle" "sir-robin.rle"
        "bomber.rle" "moon.rle" "t-ship.rle" "p42-oblique-ship.rle";
    "methuselah" in "methuselahs":
        "r-pentomino.rle" "acorn.rle" "diehard.rle" "herschel.rle" "b-heptomino.rle"
        "pi-heptomino.rle" "century.rle" "thunderbird.rle" "stairstep-hexomino.rle"
        "two-glider-mess.rle" "multum-in-parvo.rle" "rabbits.rle" "bunnies.rle" "blom.rle"
        "lidka.rle";
    "gun" in "guns":
        "gosper-gun.rle" "simkin-gun.rle" "new-gun.rle" "p22-gun.rle" "p60-gun.rle" "ak94-gun.rle";
    "puffer" in "puffers":
        "puffer-1.rle" "puffer-train.rle" "blinker-puffer.rle" "pufferfish.rle"
        "block-laying-switch-engine.rle" "time-bomb.rle" "noahs-ark.rle" "tubstretcher.rle";
    "rake" in "rakes":
        "space-rake.rle" "backrake.rle";
    "breeder" in "breeders":
        "breeder-1.rle" "switch-engine-ping-pong.rle";
    "spacefiller" in "spacefillers":
        "spacefiller.rle";
    "board" in "boards":
        "board-still-lifes.txt" "board-spaceships.txt" "board-gliders.txt" "board-pulsar.txt"
        "board-pentadecathlon.txt";
}
