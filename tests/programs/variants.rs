//! Enums whose variants overlap. Above each function stand the members that it touches.
#![crate_type = "cdylib"]
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub enum Expr { Num(i64), Neg(Box<Expr>), Add(Box<Expr>, Box<Expr>) }
pub enum Step { Up(u64), Down(u64), Left(u64), Right(u64), Turn(u64), Rest(u64) }
pub enum Pair { Left(u64), Right(u64) }
/// The tag is in a niche: the values that a capacity cannot have.
pub enum Text { Owned(Vec<u8>), Shared(u64), Interned(u64) }
/// The tag is in the null value of the pointer.
pub enum Link { Next(Box<u64>, u64), End(u64) }
/// The tag is in the spare values of a bool.
pub enum Flagged { Full(bool, u32), Low(u32), High(u32) }
pub enum Nested { Inner(Pair), Other(u64) }
#[repr(i8)]
pub enum Signed { Minus(u64) = -1, Zero(u64) = 0, Plus(u64) = 1 }
pub struct Holder { id: u64, first: Pair, second: Pair }
#[repr(C)]
pub struct Stats { total: u64, hits: AtomicU64, misses: AtomicU64 }

// touches: _tag Neg.__0
#[no_mangle]
pub fn strip(mut e: &Expr) -> &Expr { while let Expr::Neg(inner) = e { e = inner } e }

// touches: _tag Num.__0 Neg.__0 Add.__0 Add.__1
#[no_mangle]
pub fn eval(e: &Expr) -> i64 {
    match e { Expr::Num(n) => *n, Expr::Neg(a) => -eval(a), Expr::Add(a, b) => eval(a) ^ eval(b) }
}

// touches: _tag Up.__0 Down.__0 Left.__0 Right.__0 Turn.__0 Rest.__0
#[no_mangle]
pub fn by_table(step: &mut Step, x: u64) {
    match step {
        Step::Up(n) => *n += x, Step::Down(n) => *n -= x, Step::Left(n) => *n <<= x,
        Step::Right(n) => *n >>= x, Step::Turn(n) => *n ^= x, Step::Rest(n) => *n *= x,
    }
}

// touches: _tag Right.__0
#[no_mangle]
pub fn one_of_two(pair: &mut Pair) { if let Pair::Right(n) = pair { *n += 1 } }

// touches:
#[no_mangle]
pub fn either_of_two(pair: &Pair) -> u64 { match *pair { Pair::Left(n) | Pair::Right(n) => n } }

// touches: Interned.__0
#[no_mangle]
pub fn in_capacity(text: &mut Text) { if let Text::Interned(n) = text { *n += 1 } }

// touches: Owned.__0.len Shared.__0 Interned.__0
#[no_mangle]
pub fn all_in_capacity(text: &mut Text) {
    match text { Text::Owned(bytes) => bytes.clear(), Text::Shared(n) => *n *= 77, Text::Interned(n) => *n >>= 3 }
}

// touches: End.__0
#[no_mangle]
pub fn in_null(link: &mut Link) { if let Link::End(n) = link { *n += 1 } }

// touches: Next.__1
#[no_mangle]
pub fn not_null(link: &mut Link) { if let Link::Next(_, n) = link { *n += 1 } }

// touches: _tag Full.__1 Low.__0 High.__0
#[no_mangle]
pub fn in_bool(flagged: &mut Flagged) {
    match flagged { Flagged::Full(_, n) => *n += 1, Flagged::Low(n) => *n *= 77, Flagged::High(n) => *n >>= 3 }
}

// touches: _tag Inner.__0.Left.__0
#[no_mangle]
pub fn nested(outer: &mut Nested) { if let Nested::Inner(Pair::Left(n)) = outer { *n += 1 } }

// touches: _tag Minus.__0
#[no_mangle]
pub fn negative(signed: &mut Signed) { if let Signed::Minus(n) = signed { *n += 1 } }

// touches: first._tag second
#[no_mangle]
pub fn other_tag(holder: &Holder) -> u64 {
    match (&holder.first, &holder.second) {
        (Pair::Left(_), Pair::Left(n) | Pair::Right(n)) => *n,
        _ => 0,
    }
}

// touches: _tag Down.__0
#[no_mangle]
pub fn in_slice(steps: &mut [Step]) { for step in steps { if let Step::Down(n) = step { *n += 1 } } }

// touches: _tag Turn.__0
#[no_mangle]
pub fn construct(step: &mut Step, n: u64) { *step = Step::Turn(n) }

// touches: hits|misses.v.value
#[no_mangle]
pub fn count(stats: &Stats, missed: bool) {
    if missed { stats.misses.fetch_add(1, Relaxed); } else { stats.hits.fetch_add(1, Relaxed); }
}
