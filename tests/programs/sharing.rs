//! Two counters on one cache line.
use std::sync::atomic::{AtomicU64, Ordering};

#[repr(C)]
pub struct Stats {
    sent: AtomicU64,
    received: AtomicU64,
}

#[no_mangle]
pub fn send(stats: &Stats) {
    stats.sent.fetch_add(1, Ordering::Relaxed);
}

#[no_mangle]
pub fn receive(stats: &Stats) {
    stats.received.fetch_add(1, Ordering::Relaxed);
}
