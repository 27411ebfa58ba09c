//! Collision detection: which bodies are near each other (the broad phase), and where and when they
//! touch (the narrow phase).

pub mod aabb_tree;
pub mod blocks;
pub mod contact;
pub mod contact_point;
pub mod corners;
pub mod features;
pub mod grid;
pub mod label;
pub mod neighbours;
pub mod oriented_box;
pub mod plates;
pub mod roughness;
pub mod shapes;
pub mod solid_links;
pub mod spatial_order;
pub mod swept_circle;
pub mod time_of_impact;
pub mod walls;
pub mod warm_start;
