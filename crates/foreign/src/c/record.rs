//! The C that reaches a variable as an A2L file describes it, once the compiler has found that it is so.

use ironbird_ir::Value;
use ironbird_ir::c::Variable;
use ironbird_ir::calibration::{Access, Curve, Number, Operator, Record, UNCALIBRATED};
use ironbird_ir::foreign::Flow;

/// In place of an element's number, these tell why a whole record was refused.
const OTHER_MEMBERS: i64 = -1;
const OTHER_POINTS: i64 = -2;
const NO_BOOL: i64 = -3;
const TWINS: i64 = -4;

fn c_type(number: Number) -> String {
    match number {
        Number::Float(size) => if size == 4 { "float" } else { "double" }.into(),
        Number::Signed(size) => format!("__INT{}_TYPE__", size * 8),
        Number::Unsigned(size) => format!("__UINT{}_TYPE__", size * 8),
    }
}

fn in_words(number: Number) -> String {
    match number {
        Number::Float(size) => format!("a float of {} bits", size * 8),
        Number::Signed(size) => format!("a signed integer of {} bits", size * 8),
        Number::Unsigned(size) => format!("an unsigned integer of {} bits", size * 8),
    }
}

/// The body of an item. `fetch` turns `ib_x` into the port's word, and `word` is that of element `ib_i`.
pub fn transfer(number: usize, variable: &Variable, access: &Access, word: &str, fetch: &str) -> String {
    let (symbol, record) = (&variable.place.text, &access.record);
    let fields = record.fields.iter().enumerate();
    let fields: String =
        fields.map(|(at, field)| format!("{} ib_{at}[{}]; ", c_type(field.number), field.count)).collect();
    let cell = format!("ib_at->ib_{}[{}]", record.own, position(&variable.shape, record));
    let (own, count) = (c_type(record.field().number), record.field().count);
    let (raw, stored) = match record.mask {
        Some(mask) => {
            let shift = mask.trailing_zeros();
            let stored = format!("({cell} & ~{mask}ULL) | (unsigned long long)ib_x << {shift}");
            (format!("(({cell} & {mask}ULL) >> {shift})"), stored)
        }
        None => (cell.clone(), "ib_x".into()),
    };
    let element = if variable.flow == Flow::Output {
        let steps: String = access.reading.iter().map(|curve| format!("ib_x = {}; ", expression(curve))).collect();
        format!(
            "const double ib_raw = {raw}; double ib_x = ib_raw; {steps} IB_REQUIRE(__builtin_isfinite(ib_x), ib_raw) {fetch}"
        )
    } else {
        let as_stored = if record.mask.is_some() { String::new() } else { format!("({own})") };
        format!(
            "extern int ib_twins_{number}; const double ib_x = {word}; if (ib_x == {UNCALIBRATED:?}) continue; \
             IB_REFUSE(ib_twins_{number}, {TWINS}, 0) \
             IB_REFUSE(_Generic(IB_NUMBER(*ib_leaf, int), _Bool: ib_x > 1, default: 0), {NO_BOOL}, ib_x) \
             if (ib_stepping) {{ IB_REQUIRE({raw} == {as_stored}ib_x, {raw}) }} else {cell} = {stored};"
        )
    };
    // Hiding where the pointer leads keeps the compiler from dropping a write to a constant.
    format!(
        "typedef struct __attribute__((may_alias)) {{ {fields}}} ib_record; \
         IB_DECLARE_LEAF({symbol}) {} \
         volatile ib_record *ib_at = (volatile ib_record *)((char *)ib_leaf + {}); __asm__(\"\" : \"+r\"(ib_at)); {} \
         for (long long ib_i = 0; ib_i < {count}; ib_i++) {{ {element} }}",
        assertions(variable, record),
        record.offset,
        checks(symbol, record),
    )
}

/// For every source that knows a calibrated symbol. As the library loads, it finds out whether all mean one variable.
pub fn twin_search(number: usize, symbol: &str) -> String {
    format!(
        "__attribute__((weak)) int ib_twins_{number}; __attribute__((weak)) const volatile void *ib_home_{number}; \
         __attribute__((constructor)) static void ib_search_{number}(void) {{ \
         ib_twins_{number} |= ib_home_{number} && ib_home_{number} != &{symbol}; ib_home_{number} = &{symbol}; }}"
    )
}

/// Where element `ib_i` of the port is in its field.
fn position(shape: &[u32], record: &Record) -> String {
    let count = |sizes: &[u32]| sizes.iter().product::<u32>();
    let term =
        |depth: usize| format!("ib_i / {} % {} * {}", count(&shape[depth + 1..]), shape[depth], count(&shape[..depth]));
    match shape.len() {
        _ if record.is_reversed => format!("{} - ib_i", count(shape) - 1),
        2.. if record.x_is_fastest => (0..shape.len()).map(term).collect::<Vec<_>>().join(" + "),
        _ => "ib_i".into(),
    }
}

fn assertions(variable: &Variable, record: &Record) -> String {
    let (symbol, offset, field) = (&variable.place.text, record.offset, record.field());
    let mut all = vec![(format!("!IB_IS_POINTER({symbol})"), "it is a pointer".to_owned())];
    for number in record.fields.iter().map(|field| field.number) {
        let (own, minds_sign) = (c_type(number), u8::from(!record.is_labelled));
        all.push((
            format!("IB_IS_LIKE(IB_NUMBER(*ib_leaf, {own}), {own}, {minds_sign})"),
            format!("the A2L has {}", in_words(number)),
        ));
    }
    let values: u64 = record.fields.iter().map(|field| u64::from(field.count)).sum();
    let fits = if offset == 0 && values > 1 { "==" } else { "<=" };
    let at = if offset == 0 { String::new() } else { format!(" from byte {offset} on") };
    all.push((
        format!("{offset}ULL + sizeof(ib_record) {fits} sizeof {symbol}"),
        format!("the A2L has {values} values{at}"),
    ));
    if offset > 0 {
        let condition = format!("!IB_IS_STRUCT(*ib_leaf) && {offset}ULL % {} == 0", field.number.size());
        all.push((condition, "an offset must lead to an element of an array; link to a member by its name".into()));
    }
    if let (0, &[first, .., last], 1) = (offset, variable.shape.as_slice(), record.fields.len()) {
        let slowest = if record.x_is_fastest { last } else { first };
        let condition =
            format!("!IB_IS_ARRAY(IB_AT({symbol}, 0)) || sizeof {symbol} == {slowest} * sizeof IB_AT({symbol}, 0)");
        all.push((condition, format!("by the order that the A2L gives, its first size is {slowest}")));
    }
    if variable.flow == Flow::Param {
        let cause = "it is const, so the code may use a copy of its value; declare it const volatile";
        all.push(("!IB_IS(const, ib_leaf) || IB_IS(volatile, ib_leaf)".into(), cause.into()));
    }
    all.into_iter().map(|(condition, cause)| format!("_Static_assert({condition}, \"{cause}\"); ")).collect()
}

/// A struct's members have no names here. So one more is given 1, 2, 3... and another -1.0 throughout, which GCC makes
/// 0 where there is no sign. Both must read back through the record.
fn checks(symbol: &str, record: &Record) -> String {
    let (mut text, mut before) = (String::new(), 0);
    for (at, field) in record.fields.iter().enumerate() {
        let [counted, signed] =
            ["counted", "signed"].map(|probe| format!("((const volatile ib_record *)&ib_{probe})->ib_{at}[ib_i]"));
        let (count, minds_sign) = (field.count, u8::from(!record.is_labelled));
        let negative = if matches!(field.number, Number::Unsigned(_)) { 0 } else { -1 };
        text += &format!(
            "if (IB_IS_STRUCT(*ib_leaf) && !ib_stepping) for (long long ib_i = 0; ib_i < {count}; ib_i++) \
             IB_REFUSE({counted} != ({before} + ib_i) % 100 + 1 || (IB_IS_GCC && {minds_sign} && {signed} != {negative}), \
             {OTHER_MEMBERS}, 0) "
        );
        if let Some(points) = field.points {
            let held = format!("ib_at->ib_{at}[0]");
            text += &format!("IB_REFUSE(ib_stepping && {held} != {points}, {OTHER_POINTS}, {held}) ");
        }
        before += u64::from(count);
    }
    let (counted, signed): (String, String) = (0..before).map(|at| (format!("{},", at % 100 + 1), "-1.0,")).unzip();
    format!("static const __typeof__({symbol}) ib_counted = {{ {counted} }}, ib_signed = {{ {signed} }}; {text}")
}

fn expression(curve: &Curve) -> String {
    match curve {
        Curve::Input => "ib_x".into(),
        Curve::Number(number) if number.is_finite() => format!("({number:?})"),
        Curve::Number(_) => "__builtin_nan(\"\")".into(),
        Curve::Binary(operator, both) => {
            let sign = match operator {
                Operator::Add => '+',
                Operator::Mul => '*',
                Operator::Div => '/',
            };
            format!("({} {sign} {})", expression(&both[0]), expression(&both[1]))
        }
        Curve::Split(bound, both) => {
            let [below, above] = [&both[0], &both[1]].map(expression);
            format!("(ib_x < {:?} ? {below} : {above})", bound.min(f64::MAX))
        }
    }
}

/// Why an item refused an element, or the whole.
pub fn failure(variable: &Variable, element: i64, value: f64) -> String {
    let (port, symbol, value) = (&variable.port, &variable.place.text, Value::Real(value));
    let which = if variable.shape.is_empty() { String::new() } else { format!("element {element} of ") };
    match (element, variable.flow) {
        (OTHER_MEMBERS, _) => format!("the members of `{symbol}` differ from the record layout of `{port}`"),
        (OTHER_POINTS, _) => {
            format!("`{symbol}` says that an axis has {value} points, and the A2L gives `{port}` another number")
        }
        (NO_BOOL, _) => format!("`{symbol}` is a bool, which cannot hold the raw value {value} of `{port}`"),
        (TWINS, _) => format!("several sources have a `{symbol}` of their own, and `{port}` would reach only one"),
        (_, Flow::Output) => format!("{which}`{symbol}` gives {value}, for which `{port}` has no value"),
        _ => format!("the calibration of {which}`{port}` was overwritten: `{symbol}` holds the raw value {value}"),
    }
}
