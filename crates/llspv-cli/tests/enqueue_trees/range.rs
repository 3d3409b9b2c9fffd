//! Ranges, and what the work-item functions answer in them.

use std::array;

use fastrand::Rng;

/// A dimension that is not used has offset 0 and sizes 1.
pub struct NdRange {
    dimensions: usize,
    offset: [u32; 3],
    global: [u32; 3],
    /// `None` leaves the groups to the driver, so nothing may depend on them.
    local: Option<[u32; 3]>,
}

/// A work-item's global id, less the offset.
pub type Position = [u32; 3];

/// A call of a work-item function. Most take a dimension.
#[derive(Clone, Copy)]
pub enum Query {
    WorkDim,
    GlobalLinearId,
    GlobalId(usize),
    GlobalSize(usize),
    GlobalOffset(usize),
    LocalLinearId,
    LocalId(usize),
    LocalSize(usize),
    EnqueuedLocalSize(usize),
    GroupId(usize),
    NumGroups(usize),
}

impl Query {
    pub fn random(rng: &mut Rng, has_groups: bool) -> Self {
        let dimension = rng.choice([0, 0, 1, 1, 2]).unwrap();
        match rng.u32(..if has_groups { 11 } else { 5 }) {
            0 => Self::WorkDim,
            1 => Self::GlobalLinearId,
            2 => Self::GlobalId(dimension),
            3 => Self::GlobalSize(dimension),
            4 => Self::GlobalOffset(dimension),
            5 => Self::LocalLinearId,
            6 => Self::LocalId(dimension),
            7 => Self::LocalSize(dimension),
            8 => Self::EnqueuedLocalSize(dimension),
            9 => Self::GroupId(dimension),
            _ => Self::NumGroups(dimension),
        }
    }

    pub fn call(self) -> String {
        match self {
            Self::WorkDim => "get_work_dim()".into(),
            Self::GlobalLinearId => "get_global_linear_id()".into(),
            Self::GlobalId(d) => format!("get_global_id({d})"),
            Self::GlobalSize(d) => format!("get_global_size({d})"),
            Self::GlobalOffset(d) => format!("get_global_offset({d})"),
            Self::LocalLinearId => "get_local_linear_id()".into(),
            Self::LocalId(d) => format!("get_local_id({d})"),
            Self::LocalSize(d) => format!("get_local_size({d})"),
            Self::EnqueuedLocalSize(d) => format!("get_enqueued_local_size({d})"),
            Self::GroupId(d) => format!("get_group_id({d})"),
            Self::NumGroups(d) => format!("get_num_groups({d})"),
        }
    }
}

/// Each point of a box, in the order of linear ids.
fn points([width, height, depth]: [u32; 3]) -> impl Iterator<Item = Position> {
    (0..width * height * depth).map(move |n| [n % width, n / width % height, n / width / height])
}

fn linear([x, y, z]: Position, [width, height, _]: [u32; 3]) -> u32 {
    (z * height + y) * width + x
}

impl NdRange {
    pub fn one_group(size: u32) -> Self {
        Self { dimensions: 1, offset: [0; 3], global: [size, 1, 1], local: Some([size, 1, 1]) }
    }

    pub fn random(rng: &mut Rng, has_groups: bool) -> Self {
        let (dimensions, has_offset) = (rng.usize(1..=3), has_groups && rng.bool());
        let (mut offset, mut global, mut local) = ([0; 3], [1; 3], [1; 3]);
        for d in 0..dimensions {
            local[d] = rng.u32(1..=[20, 6, 3][dimensions - 1]);
            global[d] = if rng.bool() { local[d] * rng.u32(1..=3) } else { rng.u32(1..=3 * local[d]) };
            offset[d] = if has_offset { rng.choice([0, 1, 7, 70_000]).unwrap() } else { 0 };
        }
        Self { dimensions, offset, global, local: has_groups.then_some(local) }
    }

    /// The call of `ndrange_1D` or its kin, with no more arguments than it needs.
    pub fn call(&self) -> String {
        let argument = |sizes: [u32; 3]| match &sizes.map(|size| size.to_string())[..self.dimensions] {
            [size] => size.clone(),
            sizes => format!("(private size_t[]){{{}}}", sizes.join(", ")),
        };
        let given = [Some(self.offset).filter(|&it| it != [0; 3]), Some(self.global), self.local];
        let arguments: Vec<String> = given.into_iter().flatten().map(argument).collect();
        format!("ndrange_{}D({})", self.dimensions, arguments.join(", "))
    }

    fn whole_group(&self) -> [u32; 3] {
        self.local.unwrap_or([1; 3])
    }

    pub fn items_in_whole_group(&self) -> u32 {
        self.whole_group().into_iter().product()
    }

    fn group_counts(&self) -> [u32; 3] {
        array::from_fn(|d| self.global[d].div_ceil(self.whole_group()[d]))
    }

    fn size_of_group_at(&self, at: Position) -> [u32; 3] {
        let whole = self.whole_group();
        array::from_fn(|d| whole[d].min(self.global[d] - at[d] / whole[d] * whole[d]))
    }

    /// The work-items of each group, all in the order of linear ids. Without local sizes, each is alone.
    pub fn teams(&self) -> impl Iterator<Item = Vec<Position>> {
        points(self.group_counts()).map(|group| {
            let first: Position = array::from_fn(|d| group[d] * self.whole_group()[d]);
            points(self.size_of_group_at(first)).map(|id| array::from_fn(|d| first[d] + id[d])).collect()
        })
    }

    pub fn answer(&self, query: Query, at: Position) -> u32 {
        let whole = self.whole_group();
        match query {
            Query::WorkDim => self.dimensions as u32,
            Query::GlobalLinearId => linear(at, self.global),
            Query::GlobalId(d) => self.offset[d] + at[d],
            Query::GlobalSize(d) => self.global[d],
            Query::GlobalOffset(d) => self.offset[d],
            Query::LocalLinearId => linear(array::from_fn(|d| at[d] % whole[d]), self.size_of_group_at(at)),
            Query::LocalId(d) => at[d] % whole[d],
            Query::LocalSize(d) => self.size_of_group_at(at)[d],
            Query::EnqueuedLocalSize(d) => whole[d],
            Query::GroupId(d) => at[d] / whole[d],
            Query::NumGroups(d) => self.group_counts()[d],
        }
    }
}
