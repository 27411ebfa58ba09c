use super::*;

#[test]
fn a_substep_runs_forces_then_integration_then_walls_then_pairs() {
    let mut world = crate::simulation::headless_world();
    step(&mut world).unwrap();
    let schedule = world.resource::<Schedules>().get(SubstepSchedule).unwrap();
    let order: Vec<_> = schedule.systems().unwrap().map(|(_, s)| s.system_type()).collect();
    fn id<M>(system: impl IntoSystem<(), (), M>) -> std::any::TypeId {
        system.system_type_id()
    }
    let places = [
        id(forces::clear_forces),
        id(gravity::apply_gravity),
        id(wind::apply_wind),
        id(driving::apply_own_forces),
        id(drag::apply_drag),
        id(gravitation::apply_attraction),
        id(joints::apply_springs),
        id(fluid::apply_pressure_and_viscosity),
        id(integration::integrate),
        id(fluid::integrate_water),
        id(contacts::solve_wall_contacts),
        id(contacts::solve_pair_contacts),
        id(piles::solve_pile),
        id(impacts::take_impacts),
    ]
    .map(|id| order.iter().position(|system| *system == id).unwrap());
    assert!(places.is_sorted(), "{places:?}");
}
