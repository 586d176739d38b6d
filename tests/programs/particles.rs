//! Structs, slices, Vec, Box and enum variants. The loop in `total_mass` waits for `mass`.
use std::hint::black_box;

pub struct Particle {
    pub position: [f64; 15],
    pub mass: u64,
}

pub struct World {
    pub age: u64,
    pub particles: Vec<Particle>,
    pub heaviest: Box<Particle>,
}

pub struct Circle {
    pub radius: u64,
    pub centre: u64,
}

pub enum Shape {
    Round(Box<Circle>),
    Square { side: u32, tilt: u16 },
}

#[inline(never)]
#[no_mangle]
pub fn total_mass(world: &World, order: &[usize]) -> u64 {
    let mut total = 0u64;
    for &i in order {
        total = total.wrapping_mul(3).wrapping_add(world.particles[i].mass);
    }
    total
}

#[inline(never)]
#[no_mangle]
pub fn slice_element(particles: &[Particle], i: usize) -> u64 {
    particles[i].mass
}

#[inline(never)]
#[no_mangle]
pub fn iterated(particles: &Vec<Particle>) -> u64 {
    particles.iter().fold(0, |hash, each| hash.wrapping_mul(31) ^ each.mass)
}

#[inline(never)]
#[no_mangle]
pub fn boxed(world: &World) -> u64 {
    world.heaviest.mass
}

#[inline(never)]
#[no_mangle]
pub fn variant(shape: &Shape) -> u64 {
    match shape {
        Shape::Round(circle) => circle.radius,
        Shape::Square { side, .. } => u64::from(*side) * 3,
    }
}

fn particle(mass: u64) -> Particle {
    Particle { position: [0.0; 15], mass }
}

fn main() {
    const COUNT: usize = 1 << 17;
    let particles = (0..COUNT as u64).map(particle).collect();
    let world = World { age: 1, particles, heaviest: Box::new(particle(9)) };
    let order: Vec<usize> = (0..COUNT).map(|i| i * 40503 % COUNT).collect();
    let rounds = std::env::args().nth(1).map_or(1, |text| text.parse().unwrap());
    for _ in 0..rounds {
        black_box(total_mass(black_box(&world), black_box(&order)));
    }
    black_box(slice_element(black_box(&world.particles[..2]), black_box(1)));
    black_box(iterated(black_box(&vec![particle(1)])));
    black_box(boxed(black_box(&world)));
    black_box(variant(black_box(&Shape::Square { side: 2, tilt: 0 })));
    black_box(variant(black_box(&Shape::Round(Box::new(Circle { radius: 1, centre: 0 })))));
}
