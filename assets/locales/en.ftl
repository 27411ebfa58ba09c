## The command line

help-about = A 2D physics sandbox. With no command, it opens a window to play in.
help-scenes = List the built-in scenes
help-run = Run a scene with no window, and write tables
help-scene = A scene file, or the name of a built-in scene
help-paused = Start paused
help-save-on-close = Save the scene here when the window closes
help-set = Change one value, as in world.drag=0.1 or ball.moon.mass=2
help-threads = Cores to use (all by default); the result is the same on any number
help-seconds = Scene seconds to run, counted on from the scene's clock
help-every = Write rows at each multiple of this many seconds, besides the start and the end
help-bodies = Write a row for each body here (- for standard output)
help-totals = Write energy, momentum and counts here (- for standard output)
help-save = Save the last state here, as a scene
failure = error: { $message }
run-summary = t = { $time } s; steps: { $steps }, in { $elapsed } s; balls: { $balls }; collisions: { $collisions }; energy: { $energy } J
clock-too-far = the clock cannot count to { $time } s in steps of { $step } s
output-closed = standard output was closed, so the run stopped and no file was written
interrupted = interrupted; no file was written
window-failed =
    the window cannot run: { $reason }
    It needs a display and a graphics driver (Vulkan, DirectX 12 or Metal). `sloshbox run` needs neither.
no-threads = cannot start the threads: { $reason }
same-file = `{ $file }` is also given for { $other }; choose another file
too-many-steps = { $seconds } s at a step of { $step } s is beyond the limit of { $limit } steps

## Files

file-line = { $file }, line { $line }
no-such-file = no such file
no-such-scene = no such file or built-in scene; { $advice }
cannot-read = cannot read it: { $reason }
cannot-write = cannot write it: { $reason }
file-too-large = the file is larger than the limit of { $limit } MiB
not-utf8 = line { $line } is not UTF-8 text; save the file as UTF-8
not-toml = not valid TOML ({ $reason }): `{ $line }`
not-toml-anywhere = not valid TOML ({ $reason })
no-format = the key `format` is missing; begin the file with `format = { $format }`
newer-format = this scene has format { $found }, and this Sloshbox reads only up to format { $format }; it needs a newer Sloshbox
misshapen-table = must be a table, under the heading { $header }
missing-key = the key `{ $key }` is missing
unknown-key = unknown key `{ $key }`; { $advice }
advice-nearest = did you mean `{ $nearest }`?
advice-known = the choices are { $known }

## Values

refused-value = { $rule }, but is `{ $value }`
rule-format = must be { $format }
rule-kind = must be { $kind }
rule-finite = must be finite
rule-positive = must be greater than 0
rule-not-negative = must not be negative
rule-between = must be between { $least } and { $most }
rule-at-least = must be at least { $least }
rule-at-most = must be no larger than { $most }
rule-two-points = must have at least two different points
kind-number = a number
kind-count = a whole number, 0 or more
kind-vector = two numbers, [x, y]
kind-flag = true or false
kind-text = text in quotes
kind-color = a colour, "#rrggbb"
kind-points = a list of points, [[x, y], [x, y], …]
kind-choice = one of { $words }
outside-arena = the centre { $position } is outside the arena, which runs from [0, 0] to { $size }; move it in, or set hits_walls = false
shared-id = another ball already has the id { $id }
too-many-balls = { $count } balls is beyond the limit of { $limit }
too-many-wall-points = { $count } wall points is beyond the limit of { $limit }
too-many-generators = { $count } tables that generate balls is beyond the limit of { $limit }
scatter-no-region = the scene has no arena to fill, so give the corners `from` and `to`
scatter-radii = max_radius { $max_radius } is less than radius { $radius }
scatter-no-room = count is { $count }, but the region has room for only { $room }; lower the count or the radius, or enlarge the region
set-no-value = write it as KEY=VALUE, such as world.drag=0.1
set-no-key = name one key, as in { $example }
set-no-arena = the scene has no arena; set arena.size first
set-no-index = there is no entry { $index }: the scene has { $count } of { $header }, counted from 0
set-no-name = no { $header } is named `{ $name }`
set-shared-name = { $count } balls are named `{ $name }`; use the index of one
set-no-part = `{ $key }` has no such part; indices count from 0

## A run that cannot go on

ball-numbered = ball { $id }
ball-named = ball { $id } ("{ $name }")
fault-not-finite = { $ball } stopped being finite: its position or speed outgrew the limits. The scene is kept at its last good state, t = { $time } s
fault-too-fast = { $ball } is too fast to follow: it hits things millions of times in a substep. Try a shorter step. The scene is kept at its last good state, t = { $time } s

## Parameters: each one's label in the panel, and its help for the tooltip and the manual

about-title = Title
    .help = The scene's name, in the window and the gallery.
about-description = Description
    .help = What to try, and what theory predicts.
about-seed = Seed
    .help = Feeds everything random: the same seed gives the same balls.
world-gravity = Gravity
    .help = The acceleration of free fall.
world-wind = Wind
    .help = The same force on every ball, so light balls are blown farther.
world-drag = Drag
    .help = A force of −drag · v on each ball. It does not slow spin.
world-quadratic_drag = Quadratic drag
    .help = A force of −quadratic_drag · |v| v on each ball, like that of air on a fast body.
world-attraction = Attraction
    .help = Newton's G: each two balls pull with F = G m₁ m₂ r / (r² + softening²)^1.5. In nature it is 6.674e-11.
world-softening = Softening
    .help = Weakens attraction within about this distance, so that close passes in a crowd stay gentle.
world-restitution = Restitution
    .help = Speed of parting over speed of approach, where neither surface sets its own. 1 loses nothing, and 0 does not bounce.
world-friction = Friction
    .help = Coulomb's coefficient, where neither surface sets its own. It acts in impacts too.
world-collisions = Balls collide
    .help = When off, balls pass through each other. Walls stay solid.
world-merge = Balls merge
    .help = Balls that touch become one, with their mass, area and momentum. The heavier, or a pinned one, keeps its name.
view-speed = Speed
    .help = Scene seconds played in a real second. It never changes the result.
view-grid = Grid
    .help = Show the grid and its scale.
view-cells = Tree cells
    .help = Show the cells of the tree that sums the attraction of more than 256 balls.
view-follow_center = Follow the centre of mass
    .help = Keep it in the middle of the view. Panning or fitting ends this.
view-follow_ball = Follow a ball
    .help = The id of a ball to keep in the middle of the view, in place of the centre of mass.
view-center = Centre
    .help = The middle of the region that the window shows. When unset, the middle of the scene.
view-size = Size
    .help = The width and height of the region that the window shows. When unset, the whole scene.
arena-size = Size
    .help = Width and height of the closed box. Its lower left corner is at the origin.
surface-restitution = Restitution
    .help = When set, it holds in place of the world's. If both surfaces set one, the smaller holds.
surface-friction = Friction
    .help = When set, it holds in place of the world's. If both surfaces set one, the smaller holds.
solver-step = Step
    .help = Scene time that one step covers.
solver-substeps = Substeps
    .help = Parts that a step is cut into. When unset, the solver takes as many as the scene needs.
solver-integrator = Integrator
    .help = Verlet is exact under steady forces. Semi-implicit Euler is the textbook loop, v += a h and then x += v h; set substeps to 1 to see its error.
solver-opening_angle = Opening angle
    .help = Above 256 attracting balls, a group whose radius looks smaller than this pulls as one body. Less is slower and more exact.
clock-time = Time
    .help = Scene time so far. A run counts on from it.
clock-collisions = Collisions
    .help = Impacts so far, with walls too.
ball-id = Id
    .help = Its number in the tables, which never changes. When unset, the lowest that is free.
ball-name = Name
    .help = Shown in the tables, and names it in --set.
ball-position = Position
    .help = Of its centre.
ball-velocity = Velocity
    .help = Of its centre.
ball-radius = Radius
    .help = From its centre to its rim.
ball-mass = Mass
    .help = It does not follow the radius.
ball-inertia = Inertia
    .help = I is m r² / 2 for a disc, 2 m r² / 5 for a sphere and m r² for a hoop. With none it never turns, and slides like a block.
ball-angle = Angle
    .help = How far it has turned, anticlockwise. It counts on past a full turn.
ball-spin = Spin
    .help = Anticlockwise.
ball-force = Own force
    .help = A constant force on this ball alone.
ball-drive = Drive
    .help = The amplitude of a force on this ball alone that swings as sin(2π f t).
ball-drive_frequency = Drive frequency
    .help = The f of that force.
ball-color = Colour
    .help = When unset, the palette chooses.
ball-pinned = Pinned
    .help = It never moves or turns, but still pulls and is hit.
ball-feels_gravity = Feels gravity
    .help = When off, it has no weight.
ball-attracts = Attracts
    .help = When off, it neither pulls other balls nor is pulled by them.
ball-collides = Hits balls
    .help = When off, it passes through other balls.
ball-hits_walls = Hits walls
    .help = When off, it passes through walls and may leave the arena.
wall-points = Points
    .help = The corners of a line of no thickness.
scatter-count = Count
    .help = How many balls to make.
scatter-from = From
    .help = One corner of the rectangle to fill. When unset, the origin.
scatter-to = To
    .help = The opposite corner. When unset, that of the arena.
scatter-speed = Speed
    .help = Added to each ball's velocity, in a random direction.
scatter-max_radius = Largest radius
    .help = When set, radii are spread evenly from `radius` up to this, and mass grows from `mass` with the area.
lattice-position = Position
    .help = Of the first ball.
lattice-spacing = Spacing
    .help = From one column to the next, and from one row to the next.
lattice-columns = Columns
    .help = Balls in a row.
lattice-rows = Rows
    .help = How many rows.
lattice-staggered = Staggered
    .help = Shift every second row by half a column.
galaxy-position = Position
    .help = Of the core. The whole galaxy moves at `velocity`.
galaxy-size = Size
    .help = The radius of the disc.
galaxy-count = Count
    .help = How many stars to make, besides the core. `mass` and `radius` are those of a star.
galaxy-core_mass = Core mass
    .help = The mass of the one ball in the middle.
galaxy-clockwise = Clockwise
    .help = The way that the stars go round.
inertia-disc = Disc
inertia-sphere = Sphere
inertia-hoop = Hoop
inertia-none = None
integrator-verlet = Verlet
integrator-semi-implicit-euler = Semi-implicit Euler
arena-closed = Closed box
    .help = When off, the scene is in open space.
unset = automatic ({ $value })

## Tools

tool-ball = Ball
    .help = Click to make a ball, or drag to throw one. Click a ball to select it.
    .orbits = Click to make a ball, drag to throw one, or Shift+click to put one in orbit.
tool-grab = Grab
    .help = Drag a ball to carry it. Let go on the move to fling it.
tool-brush = Brush
    .help = Hold the button to spray balls. Their settings are under Next ball.
tool-wall = Wall
    .help = Drag to draw a wall, with Shift for a curve. Click a wall to select it.
tool-erase = Erase
    .help = Drag over balls and walls to remove them.
with-key = { $help } (key { $key })
arrow-velocity = { $speed } m/s at { $angle }°
nothing-to-orbit = Nothing attracts a ball here, so there is no orbit to put it on.
click-outside-arena = That is outside the arena. Click inside it to make a ball.

## Buttons

play = ⏵ Play
    .help = Let time run (Space)
pause = ⏸ Pause
    .help = Stop time (Space)
step = Step
    .help = Take one step (.)
reset = Reset
    .help = Put the balls back as they were opened or last arranged while paused. What you tuned stays. (R)
undo = Undo
    .help = Go back to just before the last edit (Ctrl+Z)
redo = Redo
    .help = Take back an undo (Ctrl+Y)
fit = Fit
    .help = Show the whole scene (F). The wheel zooms, and a right or middle drag pans.
gallery = Gallery
    .help = Choose a built-in scene
open = Open
    .help = Open a scene file (Ctrl+O)
save = Save
    .help = Save the scene as it is now (Ctrl+S)
save-as = Save as
    .help = Save the scene to another file (Ctrl+Shift+S)
remove = Remove
    .help = Remove it from the scene (Delete)
follow = Follow
    .help = Keep this ball in the middle of the view. Panning or fitting ends this.
close = Close
    .help = Close this and change nothing (Esc)

## The inspector

heading-world = World
heading-next-ball = Next ball
heading-arena = Arena
heading-solver = Solver
heading-work = Work done on the balls
heading-scene = Scene
heading-ball = Ball { $id }
heading-wall = Wall
readout-time = Time
    .help = Scene time.
readout-counts = Counts
    .help = What the scene holds, besides the arena.
    .figure = balls { $balls }, walls { $walls }
readout-collisions = Collisions
    .help = Impacts so far, with walls too. Resting contacts do not count.
readout-kinetic = Kinetic energy
    .help = ½ m v² + ½ I ω², over all balls.
readout-energy = Total energy
    .help = Kinetic energy, plus that of gravity, which is zero at the origin, and that of attraction, which is zero far apart.
readout-momentum = Momentum
    .help = m v, over all balls.
readout-cost = Cost of a step
    .help = The real time that this computer takes for one step.
    .figure = { $milliseconds } ms, substeps { $substeps }
readout-net-force = Net force
    .help = The sum of the forces below, as a mean over the last step.
source-gravity = Gravity
    .help = m g
source-wind = Wind
    .help = The world's wind.
source-own-force = Own force
    .help = A ball's own constant force.
source-attraction = Attraction
    .help = The pull of the other balls.
source-hand = Hand
    .help = The Grab tool.
source-drag = Drag
    .help = −drag · v
source-contact = Contacts
    .help = The push of impacts and of resting contacts.
source-friction = Friction
    .help = The grip of impacts and of resting contacts.
state-paused = Paused. Press Space to play.
state-slow = Slow motion: this computer reaches { $speed }× real time. The result is the same.

## Opening, saving and unsaved work

gallery-title = Built-in scenes
open-title = Open a scene
save-title = Save the scene
scene-files = Scenes
saved = Saved { $file }
untitled = Untitled scene
unsaved-work = Unsaved work
    .help = Scenes that were left with edits that no file has
unsaved-work-title = You left work that was not saved
restore = Restore
    .help = Open it as you left it
discard = Discard
    .help = Delete it for good
discard-all = Discard all
    .help = Delete all of these for good
minutes-ago = { $count } min ago
hours-ago = { $count } hours ago
days-ago = { $count } days ago
no-data-folder = there is no folder to keep it in, so save the scene yourself
cannot-keep-work = cannot keep unsaved work here ({ $reason }), so save the scene yourself
cannot-remove = cannot remove it: { $reason }
open-would-lose-work = { $reason }. To drop the work instead, open the other scene again.
