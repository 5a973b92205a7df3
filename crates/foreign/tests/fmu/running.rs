use crate::probe::{Rig, Unpacked, VERSIONS, assert_says, binding, description, with_each_probe, with_probe};
use ironbird_ir::Value::{self, Bool, Int, Real};
use ironbird_ir::foreign::Flow;

fn echo(rig: &mut Rig, name: &str, value: Value) -> Result<Value, String> {
    rig.set(&format!("{name}_in"), Int(0));
    rig.start()?;
    rig.set(&format!("{name}_in"), value);
    let stepped = rig.step();
    rig.set(&format!("{name}_in"), Int(0));
    stepped.map(|()| rig.get(&format!("{name}_out"), value.kind()))
}

/// Starts a case and steps it with this trouble.
fn provoke(rig: &mut Rig, trouble: &str) -> Result<(), String> {
    rig.start().unwrap();
    rig.cause("trouble", trouble);
    let stepped = rig.step();
    rig.cause("trouble", "None");
    stepped
}

#[test]
fn initialises_with_inputs_parameters_resources_and_libm() {
    with_each_probe(|rig| {
        rig.set("u", Real(3.0));
        rig.set("k", Real(4.0));
        rig.start().unwrap();
        assert_eq!((rig.real("y"), rig.real("tolerance"), rig.int("resource")), (12.0, 1e-5, 42));
        assert!((rig.real("cosine") + 0.989_992_496_6).abs() < 1e-9);
        assert_eq!(rig.int("parameters_set"), 1, "parameters at their start value are left alone");
    });
}

#[test]
fn time_is_a_product_and_not_a_sum() {
    with_each_probe(|rig| {
        rig.start().unwrap();
        (0..=1000).for_each(|_| rig.step().unwrap());
        assert_eq!(rig.real("step_start"), 100.0);
    });
}

#[test]
fn each_of_many_cases_gets_a_new_instance_of_one_library() {
    with_each_probe(|rig| {
        rig.set("u", Real(10.0));
        rig.set("k", Real(3.0));
        for case in 1..=2000 {
            rig.start().unwrap();
            rig.step().unwrap();
            assert_eq!((rig.real("x"), rig.real("y"), rig.int("instances")), (1.0, 30.0, case));
            if case % 2 == 0 {
                rig.finish().unwrap();
            }
        }
    });
}

#[test]
fn parts_share_no_globals_and_once_per_process_means_once() {
    for (version, once) in VERSIONS.into_iter().flat_map(|version| [(version, false), (version, true)]) {
        let text = description(version).replace(r#"Process="false""#, &format!(r#"Process="{once}""#));
        let probe = Unpacked::new(version, &text);
        let mut rigs = [probe.rig(probe.bindings()), probe.rig(probe.bindings())];
        for case in 1..=3 {
            for rig in &mut rigs {
                rig.start().unwrap();
                assert_eq!((rig.int("instances"), rig.int("resource")), (if once { 1 } else { case }, 42));
            }
        }
    }
}

#[test]
fn integers_pass_up_to_their_limits_and_no_further() {
    let check = |rig: &mut Rig, name: &str, min: i64, max: i64| {
        for value in [min, max] {
            assert_eq!(echo(rig, name, Int(value)), Ok(Int(value)));
        }
        for value in [min.checked_sub(1), max.checked_add(1)].into_iter().flatten() {
            let failure = echo(rig, name, Int(value)).unwrap_err();
            assert_says(&failure, &format!("{value} does not fit"));
            assert_says(&failure, &format!("`{name}_in`"));
        }
    };
    with_each_probe(|rig| {
        check(rig, "int32", i32::MIN.into(), i32::MAX.into());
        check(rig, "gear", 0, 2);
        assert_eq!(echo(rig, "flag", Bool(true)), Ok(Bool(true)));
        assert_eq!(echo(rig, "flag", Bool(false)), Ok(Bool(false)));
    });
    with_probe(3, |rig| {
        check(rig, "int8", -128, 127);
        check(rig, "uint8", 0, 255);
        check(rig, "int16", -32768, 32767);
        check(rig, "uint16", 0, 65535);
        check(rig, "uint32", 0, u32::MAX.into());
        check(rig, "int64", i64::MIN, i64::MAX);
        check(rig, "uint64", 0, i64::MAX);
    });
}

#[test]
fn floats_round_but_do_not_overflow() {
    with_probe(3, |rig| {
        assert_eq!(echo(rig, "float32", Real(0.1)), Ok(Real(0.1f32.into())));
        assert_says(&echo(rig, "float32", Real(-1e39)).unwrap_err(), "does not fit the FMU's Float32 `float32_in`");
    });
}

#[test]
fn values_that_a_word_cannot_hold_fail() {
    with_each_probe(|rig| {
        assert_says(&provoke(rig, "NotANumber").unwrap_err(), " is NaN");
        assert_says(&provoke(rig, "Infinite").unwrap_err(), "`y` is -inf");
        assert_says(&provoke(rig, "BadGear").unwrap_err(), "`gear_out` is 6");
    });
    with_probe(3, |rig| assert_says(&provoke(rig, "TooBig").unwrap_err(), "`uint64_out` is 18446744073709551615"));
}

#[test]
fn only_tunable_parameters_change_after_the_start() {
    with_each_probe(|rig| {
        rig.start().unwrap();
        for offset in [5.0, 5.0, 0.0] {
            rig.set("offset", Real(offset));
            rig.tune().unwrap();
            rig.step().unwrap();
            assert_eq!(rig.real("y"), offset);
        }
        assert_eq!(rig.int("parameters_set"), 2);
        rig.set("k", Real(3.0));
        assert_says(&rig.tune().unwrap_err(), "`k` is fixed");
    });
}

#[test]
fn structural_parameters_are_set_in_configuration_mode() {
    with_probe(3, |rig| {
        rig.set("size", Int(4));
        rig.set("k", Real(3.0));
        rig.start().unwrap();
        rig.set("size", Int(5));
        rig.tune().unwrap();
        rig.step().unwrap();
        assert_eq!(rig.int("parameters_set"), 3);
    });
}

#[test]
fn a_state_takes_a_start_value_and_an_alias_binds() {
    for version in VERSIONS {
        let probe = Unpacked::new(version, &description(version));
        let mut bindings = probe.bindings();
        bindings.iter_mut().find(|binding| binding.port == "k").unwrap().port = "gain".into();
        let spare = probe.interface.ports.len();
        bindings.push(binding("x", Flow::Param, spare));
        let mut rig = probe.rig(bindings);
        rig.memory[spare] = Real(7.0).word();
        rig.set("k", Real(5.0));
        rig.set("u", Real(10.0));
        rig.start().unwrap();
        rig.step().unwrap();
        assert_eq!((rig.real("x"), rig.real("y")), (8.0, 50.0));
    }
}

#[test]
fn a_bad_status_costs_only_its_case() {
    with_each_probe(|rig| {
        for (trouble, words) in [
            ("Error", "DoStep` returned error; it logged \"error: the pump is dry"),
            ("Fatal", "DoStep` returned fatal; it logged \"fatal: all is lost"),
            ("Discard", "could not complete its step from 0 s"),
            ("EndMidStep", "ended the simulation early, in its step from 0 s"),
        ] {
            assert_says(&provoke(rig, trouble).unwrap_err(), words);
            assert_says(&rig.step().unwrap_err(), "not running");
            rig.finish().unwrap();
            provoke(rig, "None").unwrap();
        }
    });
}

#[test]
fn a_model_that_ends_with_a_whole_step_takes_no_further_one() {
    with_each_probe(|rig| {
        rig.set("u", Real(10.0));
        provoke(rig, "End").unwrap();
        assert_eq!(rig.real("x"), 1.0);
        assert_eq!(rig.step().unwrap_err(), "the FMU ended the simulation early, at 100 ms");
        rig.finish().unwrap();
    });
}

#[test]
fn instantiation_initialisation_and_termination_are_checked() {
    with_each_probe(|rig| {
        rig.cause("trouble_at_start", "Error");
        assert_says(&rig.start().unwrap_err(), "ExitInitializationMode` returned error");
        rig.cause("trouble_at_start", "None");
        rig.cause("trouble_at_end", "Error");
        rig.start().unwrap();
        assert_says(&rig.finish().unwrap_err(), "Terminate` returned error");
    });
    for version in VERSIONS {
        let probe = Unpacked::new(version, &description(version).replace("{probe}", "{another}"));
        assert_says(&probe.rig(Vec::new()).start().unwrap_err(), "could not be instantiated");
    }
}

#[test]
fn warnings_are_logged_in_bounded_memory() {
    with_probe(2, |rig| {
        provoke(rig, "Warn").unwrap();
        assert_eq!(rig.part.take_log(), ["warning: running hot at y #1.5"]);
    });
    with_probe(3, |rig| {
        provoke(rig, "Chatter").unwrap();
        let log = rig.part.take_log();
        assert_eq!(log.len(), 201);
        assert_eq!([&log[0], &log[100], &log[200]], ["warning: line 0", "(800 lines left out)", "warning: line 999"]);
        assert!(rig.part.take_log().is_empty());
    });
}
