scene-pendulum = 单摆
    .description = 摆球挂在 2 m 长的轻杆上，从 10° 处释放。拖动摆球，或单击轻杆并输入新的长度。理论：周期为 2π √(L / g) = 2.837 s，摆角为 10° 时再长 0.2%，与质量无关。
scene-atwood = 阿特伍德机
    .description = 质量为 1.1 和 1 kg 的两个物体挂在绕过滑轮的细线两端。理论：加速度为 g (M − m) / (M + m) = 0.467 m/s²，张力为 2 g M m / (M + m) = 10.28 N。单击细线可读出张力。重的物体落地后，细线变松。
scene-beads = 一瓶玻璃珠
    .description = 120 颗玻璃珠。用方向键倾斜瓶子，或用“抓取”摇晃它。理论：每次反弹后能量变为原来的 e² 倍，所以恢复系数为 0.35 时，珠子一两秒内就会静止。摇晃时，若恢复系数为 0.1，珠子会整团飞起、整团落下；若为 0.8，则四散飞溅，跳个不停。
scene-bottle-flight = 空中翻转的水瓶
    .description = 一个 20 g 的半升瓶装了三分之一的水，被翻转着抛出。理论：整体的质心沿抛物线运动，对质心的角动量守恒。水沿瓶身散开，使转动惯量增大，转动因而变慢。
scene-bottle = 一瓶水
    .description = 一个半升的瓶子，装了一半水。用左右方向键倾斜它，或用“抓取”摇晃它。理论：无论倾角多大，静止的水面总是水平的，所以两侧瓶壁处的水位之差等于瓶宽乘以 tan θ。轻点一下后，水每秒约来回晃动 3.5 次。
scene-bounce = 恢复系数为 0.5 的弹跳球
    .description = 小球从 8 m 高处落到恢复系数为 0.5 的地面上。理论：每次反弹速率减半，所以依次弹到 2 m、0.5 m、0.125 m。无穷多次弹跳只需有限的时间，小球在 t = 3.83 s 时静止。把恢复系数设为 1 再按 R：它每次都会弹回原来的高度。
scene-classroom = 课堂演示箱
    .description = 一个 1700 × 1000 的箱子，g = 98，步长较粗，为 0.05 s。理论：墙是完全弹性的，所以单个小球总能弹回原来的高度，只有小球相碰（恢复系数 0.8）时才损失能量。选择半隐式欧拉法并把子步数设为一，观察能量的漂移。
scene-cloud = 各种力同时作用
    .description = 一团小球同时受到重力、5 N 的风力、系数为 0.1 N·s/m 的阻力和 G = 0.05 的引力。理论：力可以叠加，而小球之间的引力相互抵消，所以在碰到墙之前，质心的运动与单个小球一样。选中一个小球，可按来源查看它的受力。
scene-comet = 彗星
    .description = 彗星从 10 m 远处以 1 m/s 出发，落向 G M = 100 m³/s² 的太阳。理论：由于 r × v 不变，它在 0.526 m 处以 19 m/s 掠过太阳，7.59 s 后回到原处。注意掠过时子步数增多，而总能量不变。
scene-coupled-oscillators = 耦合振子
    .description = 两个 1 kg 的小球各连着 40 N/m 的弹簧，彼此再用 4.2 N/m 的软弹簧相连。起初只把左球拉开。理论：固有角频率为 √(k / m) 和 √((k + 2 κ) / m)，即 6.32 和 6.96 rad/s，所以振动经 4.97 s 完全传给右球，再经同样长的时间传回来。
scene-cradle = 牛顿摆
    .description = 俯视桌面，两个小球撞向排成一列的三个小球。理论：质量相等的物体发生弹性碰撞时交换速度，所以另一端恰好有两个球以同样的速率离开。试着删去入射的两球之一，或让某个球变重。
scene-dam-break = 溃坝
    .description = 释放一个宽 1 m、高 2 m 的水柱。理论：水流前锋的速度不会超过 2 √(g H) = 8.9 m/s。扣除闸门的延迟后，Martin 和 Moyce 测得前锋在 0.53 s 时到达 3 倍柱宽处。把水的显示方式改为“分层”，可以看到水的翻卷。
scene-double-pendulum = 双摆
    .description = 两个双摆的初始位置只差一毫米，并且可以互相穿过。理论：各自的能量都不变，但运动是混沌的，所以两者的差距每秒按固定的倍数增大，直到毫无相似之处。
scene-driven-oscillator = 有阻尼的受迫振动
    .description = 三个 1 kg 的弹簧振子，固有频率都是 1 Hz，各受 2 sin(2π f t) N 的驱动力，频率分别为 0.7、1 和 1.3 Hz。理论：稳定后的振幅为 F / √((k − m ω²)² + (c ω)²) = 0.099、0.796 和 0.073 m。选中一根弹簧，改变它的阻尼系数试试。
scene-figure-eight = 8 字形轨道
    .description = 三个质量相等的物体沿同一条 8 字形轨道互相追逐，这就是 Chenciner 和 Montgomery 的轨道。理论：运动每 6.326 s 重复一次，受到小的扰动也能维持。把一个球的质量增加 10%，再按 R 试试。
scene-flag = 风中的旗帜
    .description = 每个节点受到的风力是其重力的 2.5 倍，阵风又使旗帜上下抖动。理论：可以自由剪切的布会沿合力方向飘展，即水平线以下 atan(1 / 2.5) = 22°，并随阵风略有起伏。试着在“世界”中调小风力，或把旗帜剪开。
scene-floating = 浮与沉
    .description = 四个小球的密度分别为 250、500、750 和 2000 kg/m³。理论：漂浮时浸入水中的比例等于球的密度与水的密度 1000 之比，所以依次是四分之一、一半和四分之三，最后一个则下沉。选中一个球可读出浮力，也可以把它按入水中。
scene-galaxies = 星系碰撞
    .description = 两个各有 3,000 颗恒星的星系盘擦肩而过。理论：潮汐力拉出星系桥和长长的潮汐尾，所需的能量来自轨道运动，所以两个星系核分开的距离一次比一次小，而总能量不变。可在“场景”中显示“树单元格”或“跟随质心”。
scene-galperin = Galperin 碰撞求 π
    .description = 10,000 kg 的球把 1 kg 的球撞向墙。理论：质量比为 100 的幂时，碰撞次数恰好给出 π 的前几位数字，所以重球离开前，面板上的计数会达到 314。把它改为 1,000,000 kg 再按 R，就得到 3141。
scene-galton = 伽尔顿板
    .description = 珠子穿过十排钉子落下。理论：许多独立的小偏移累加起来，形成钟形曲线，这里的宽度约为 0.4 m × √10 = 1.3 m；实际的珠子互相挤碰，分布会略窄一些。调小阻力系数再按 R：珠子会跳过钉子，散得更开。
scene-gas = 气体
    .description = 600 个弹性圆盘的初速率都是 3 m/s，中间有一颗较重的微粒。理论：动能保持为 2700 J，速率逐渐趋于麦克斯韦分布，微粒做布朗运动。试着加上重力来形成大气层，或缩小场地。
scene-glancing-blow = 斜碰
    .description = 小球以 4 m/s 与另一个相同的球发生非对心碰撞，没有能量损失。理论：两球沿互相垂直的方向分开，这里的速率为 2 m/s 和 3.46 m/s；撞墙之前，动量和动能都保持不变。让被撞的球变重再按 R：夹角会变大。
scene-hammock = 用布接球
    .description = 一个大球落到两侧固定的布上，随后落下一些小球。理论：没有球会从节点之间漏下去，静止时布承受着每个球的重量。把大球改为 200 kg 再重置，它就会把布砸破。
scene-orbit = 圆轨道
    .description = 小球以 130 m/s 绕着 400 m 外一个相同的固定小球运动。理论：圆轨道需要的速率为 √(G M / r) = 130.17 m/s，周期为 19.3 s。速率达到它的 √2 倍，即 184 m/s 时，小球就会逃逸：选中小球，输入这个速率试试。
scene-pouring = 往杯里倒水
    .description = 敞口的瓶子在杯子上方倾倒。理论：水平的水面到达瓶口之前，水不会流出；之后水流沿抛物线落下。可以用方向键或“抓取”接手操作，并读出洒出量。
scene-projectiles = 斜抛运动
    .description = 五个小球以 12 m/s 抛出，抛射角分别为 15°、30°、45°、60° 和 75°。理论：射程为 v² sin 2θ / g，所以 45° 时最远（14.68 m），两角之和为 90° 时落点相同（12.71 m 和 7.34 m）。加上阻力再按 R，看看哪个角度抛得最远。
scene-rolling-race = 滚动比赛
    .description = 实心球、圆盘和圆环沿相同的斜面滚下，另有一个光滑的小球滑下。理论：加速度为 g sin θ / (1 + I / m r²)，与质量和大小无关，所以滑动的球最快，其余三者的速率依次是它的 5/7、2/3 和 1/2。改变某个质量再按 R：名次不变。
scene-rope-bridge = 绳桥
    .description = 5 kg 的小球滚到 4 kg 的绳索上。理论：完全静止后，绳索与每根桥柱之间拉力的竖直分量为总重的一半，即 44 N，而水平分量沿绳处处相等。单击一段绳可读出张力，也可以把它剪断。
scene-sandbox = 沙盒
    .description = 单击生成小球，拖动把它抛出。在右侧的“世界”里可以随时改变重力和风。理论：这里每次反弹后，小球能回到原来高度的 81%。
scene-sloshing = 水的晃动与共振
    .description = 两个水箱以仅 4 mm 的振幅摇晃，左边的频率为 1.09 Hz，右边为 0.7 Hz。理论：宽为 L 的水箱中水深为 h 时，固有频率满足 ω² = g k tanh(k h)，其中 k = π / L，这里是 1.09 Hz。所以左边的波越摇越大，右边的始终很小。
scene-soft-body = 软体
    .description = 两个由弹簧组成的圆盘落到斜面上，绿色的软，黄色的硬。理论：内力相互抵消，所以着地之前，各自质心下落的距离都是 g t² / 2。试着抓起一个抛出去，或在“场景”中勾选“按应变着色”。
scene-solar-system = 内太阳系
    .description = 太阳和四颗行星，大小和质量都取真实值，每步一小时，每秒播放十天。各行星都从近日点出发。理论：周期的平方与距离的立方成正比，由此得出公转周期为 88、225、365 和 687 天。把太阳的质量减半，再按 R 试试。
scene-tank = 水箱的自由振荡
    .description = 宽和高都是 0.6 m 的水箱被轻推一下，之后水便自由振荡。理论：ω² = g k tanh(k h)，其中 k = π / 0.6 m，在这里 0.24 m 的水深下，周期为 0.951 s。扫描装水比例来检验它。
scene-wind-and-drag = 风力与阻力
    .description = 四个质量不同的小球都受到 1 N 的风力，阻力系数为 0.5 N·s/m。理论：它们都按 1 − exp(−t · drag / m) 趋于同一个收尾速度 wind / drag = 2 m/s，重的球只是用时更长。选中一个小球可读出速率。再把阻力系数设为 0，按 R 试试。

scene-eight-ball = 八球
    .description = 与电脑或朋友对局：先打进己方的七个球，再打进黑球。理论：被撞的球沿两球连心线离开；没有滚动的母球则沿几乎与之垂直的方向离开。
scene-billiards = 台球练习
    .description = 一张不设规则的九英尺球台，可以练习高杆和低杆。理论：击打球心时，球先滑动，再以初速度的 5/7 纯滚动；击球点高于球心 0.4 倍半径时，球立即纯滚动。
scene-bottle-flip = 抛瓶挑战
    .description = 抛起一个半升的瓶子，让它翻转一周后立住。理论：水沿瓶身散开，使转动变慢，落地时又吸收了冲击。
scene-incline = 斜面上的物块
    .description = 30° 斜面上有两个物块，单击可查看受力。理论：粗糙的物块静摩擦系数为 0.6，大于 tan 30° = 0.577，所以保持静止。光滑的物块摩擦系数为 0.3，加速度为 g (sin θ − μ cos θ) = 2.356 m/s²。
scene-ladder = 下滑的梯子
    .description = 4 m 长的梯子以 70° 斜靠在墙上，没有摩擦。理论：顶端下降到初始高度的三分之二，即 2.5 m 时离开墙面，此后以 ⅓ √(g L sin³ θ) = 1.9 m/s 滑开。两端的摩擦系数都大于 0.18 时，梯子不会滑动。
scene-loop = 竖直圆轨道
    .description = 小球从 4 m 高处滑下，进入圆轨道，球心的轨道半径为 1.5 m。理论：它以 √(2 g (h − 2 R)) = 4.43 m/s 通过最高点，受到的压力为 m g (2 h / R − 5) = 3.27 N。若高度低于 2.5 R = 3.75 m，它在到达最高点之前就会脱离轨道。
scene-brachistochrone = 最速降线
    .description = 两个小球都下降 3 m、水平前进 4.71 m，一个沿摆线，一个沿直线。理论：摆线是最快的路径，用时 π √(a / g) = 1.228 s（a = 1.5 m），而直线用时 1.456 s。自己画一条曲线，看看能否更快。
scene-dominoes = 逐级放大的多米诺骨牌
    .description = 九块骨牌，每块的高度是前一块的 1.3 倍。理论：骨牌倒下时释放的能量与高度的四次方成正比，所以最后一块释放的能量是第一块的 1.3³² = 4400 倍。轻轻一推，它们就全部倒下。
scene-seesaw = 跷跷板
    .description = 3 kg 的方块落在距铰链 1 m 处，1 kg 的方块落在距铰链 3 m 处。理论：两者的力矩相等，所以 2 kg 的木板保持水平，铰链承受三者的总重 58.86 N。单击木板可查看受力，也可以移动方块。
scene-overhang = 悬挑的砖块
    .description = 六块砖，每块长 1 m。理论：从上往下数第 n 块最多可比下面一块伸出 1 / 2n，所以六块共可伸出 1.225 m。这里取极限的 97%，最上面一块已完全悬在桌外。试着往它上面放一个小球。
scene-block-and-tackle = 滑轮组
    .description = 2 kg 的配重提起由两段细线承担的 3 kg 重物。理论：重物上升的速度是配重下降速度的一半，加速度为 g (2 m − M) / (4 m + M) = 0.892 m/s²，张力为 16.05 N。1.5 kg 的配重恰好能使它平衡。
scene-crank = 曲柄与活塞
    .description = 电机带动 0.4 m 的曲柄每两秒转一圈，1.2 m 的连杆推动活塞。理论：活塞的位置为 r cos θ + √(L² − r² sin² θ)，所以行程为 0.8 m，且并非严格的正弦运动。单击铰链可读出电机的力矩。
scene-kapitza = 卡皮查摆
    .description = 0.2 m 长的摆，悬点以 15 mm 的振幅每秒振动 40 次。理论：只要 (a ω)² > 2 g L，它就能倒立，并绕竖直方向摆动，周期约为 2π / √((a ω / L)² / 2 − g / L) = 0.55 s。把振幅减半，它就会倒下。
scene-metronomes = 趋于同步的节拍器
    .description = 三个摆各由擒纵机构维持摆动，挂在可以自由滑动的木板上。理论：木板的反冲使它们相互耦合，最终同步摆动，且与木板反向。把木板固定，它们就各走各的。
scene-trebuchet = 配重投石机
    .description = 100 kg 的配重最多下落 1.64 m，把 1 kg 的石块甩出。投石索在张力达到设定值时松开。理论：石块得到的能量不会超过配重释放的能量，所以射程不可能超过 2 h M / m = 329 m。调整投石索的断裂力，争取更远的射程。
scene-car = 开小车
    .description = 按住左右方向键开车。两个 5 kg 的车轮各有一台 30 N·m 的电机。理论：在平地上，40 kg 的小车加速度为 2 τ / r (M + 3 m) = 3.12 m/s²，直到车轮转速达到 1440°/s，即车速 8.8 m/s。

scene-plot-energy = 能量
scene-plot-given-and-taken = 能量的输入与损耗
scene-plot-heights = 高度
scene-plot-momentum-along-x = x 方向的动量
scene-plot-one-velocity-against-the-other = 两个速度的关系
scene-plot-positions = 位置
scene-plot-positions-along-x = x 方向的位置
scene-plot-speeds = 速率
scene-plot-stretches-slow-resonant-and-fast = 伸长量：低频、共振与高频
scene-plot-the-centre-of-the-water = 水的质心
scene-plot-the-two-tips = 两个摆的末端
scene-plot-the-water-at-each-wall = 两侧瓶壁处的水位
scene-plot-velocities-along-the-wind = 顺风方向的速度
scene-plot-the-swing = 摆角

scene-name-blue-elbow = 蓝摆中节
scene-name-blue-tip = 蓝摆末端
scene-name-bob = 摆球
scene-name-bottle = 瓶子
scene-name-brick = 砖块
scene-name-bridge = 索桥
scene-name-comet = 彗星
scene-name-cork = 软木
scene-name-coupling = 耦合弹簧
scene-name-cue = 母球
scene-name-cup = 杯子
scene-name-disc = 圆盘
scene-name-earth = 地球
scene-name-fast = 高频
scene-name-fast-pin = 高频悬点
scene-name-firm = 硬
scene-name-flag = 旗子
scene-name-grain = 小球
scene-name-hammock = 吊床
scene-name-heavy = 重物
scene-name-hoop = 圆环
scene-name-large = 大球
scene-name-left = 左
scene-name-left-pin = 左悬点
scene-name-light = 轻物
scene-name-mars = 火星
scene-name-mercury = 水星
scene-name-moon = 卫星
scene-name-oak = 橡木
scene-name-pin = 悬点
scene-name-pine = 松木
scene-name-pulley = 滑轮
scene-name-red-elbow = 红摆中节
scene-name-red-tip = 红摆末端
scene-name-resonant = 共振
scene-name-resonant-pin = 共振悬点
scene-name-right = 右
scene-name-right-pin = 右悬点
scene-name-slider = 滑块
scene-name-slow = 低频
scene-name-slow-pin = 低频悬点
scene-name-soft = 软
scene-name-sphere = 实心球
scene-name-sun = 太阳
scene-name-tank = 水箱
scene-name-target = 靶球
scene-name-twin = 孪生球
scene-name-venus = 金星
scene-name-walker = 行人
scene-name-slope = 斜面
scene-name-rough = 粗糙
scene-name-smooth = 光滑
scene-name-ladder = 梯子
scene-name-rider = 小球
scene-name-cycloid = 摆线
scene-name-straight = 直线
scene-name-plank = 木板
scene-name-table = 桌子
scene-name-hook = 挂钩
scene-name-block = 动滑轮
scene-name-load = 重物
scene-name-weight = 配重
scene-name-fall = 拉绳
scene-name-wheel = 曲柄轮
scene-name-piston = 活塞
scene-name-motor = 电机
scene-name-board = 木板
scene-name-middle = 中
scene-name-arm = 抛杆
scene-name-stone = 石块
scene-name-sling = 投石索
scene-name-car = 小车
scene-name-rear = 后轮
scene-name-front = 前轮
scene-free-decay = 波如何衰减
    .description = 一个宽 20 cm、前后厚 2.5 cm 的水槽被短暂地摇动。理论（Keulegan）：波在壁面的薄边界层中衰减，速率为 √(ν ω / 2) (1 / 厚度 + 1 / 宽度) = 每秒 0.11。把水槽加厚，波会持续更久。
scene-resonance = 水槽的共振曲线
    .description = 一个宽 20 cm 的油槽以 1 mm 的振幅摇动。把摇动频率从 1.2 Hz 扫描到 2.6 Hz，并测量水的 x 的峰值。理论：在 ω² = g k tanh(k h)，即 1.89 Hz 附近波最高；液体越黏，峰越低。
scene-capsize = 船的倾覆
    .description = 两个密度为水的一半的船体各倾斜 5°。理论：稳心高于质心时船能回正，这要求宽度至少是高度的 1.22 倍。宽的船来回摇晃，窄的船则侧翻。
scene-torricelli = 托里拆利射流
    .description = 水从水箱的两个孔流出。理论：射流的速度等于从水面自由下落的速度 √(2 g h)，所以下面的射流更快。
scene-siphon = 虹吸
    .description = 大气压在水箱的水面上，所以灌满水的管子能把水引过箱沿。理论：只要出口低于水面，水就一直流，直到吸入空气。把大气压强设为零再重置，水柱会在顶部断开。
scene-water-wheel = 水车
    .description = 水龙头向水车的叶片间注水，水车克服阻尼转动。理论：阻尼得到的功率不会超过水从水龙头到排水口所失去的功率。能量账本显示它得到了多少。试着调节铰链的阻尼以得到更多。
scene-dripping-tap = 滴水的龙头
    .description = 慢动作：水在宽 4 mm 的管口下聚集。理论（Tate）：当水滴的重量约等于两侧表面能承受的力，即每米厚度 2 σ 时，它就落下。表面张力减半，水滴的重量也减半。
scene-capillary = 毛细上升
    .description = 慢动作：两块相距 5 mm 的板立在黏稠的液体中，接触角为 30°。理论（Jurin）：板间液面比远处高 2 σ cos θ / (ρ g d) = 2.5 mm。把板的接触角改为 140°，液面就会像水银一样下降。
scene-name-wide = 宽船
scene-name-narrow = 窄船
scene-name-between = 板间
scene-name-outside = 远处
scene-cyclotron = 回旋加速器
    .description = 电荷在磁场中回旋，每转半圈，缝隙中的电场就推它一次。理论：无论速度多大，转一圈都需要 2π m / (q B) = 2 s，所以固定的频率能与它同步，每过一次缝隙最多增加 q V = 0.2 J。把 B 或 f 改变十分之一再重置，它就会失步。
scene-spectrometer = 质谱仪
    .description = 比例模型：质量为 20 和 22 的离子穿过正交的电场和磁场，只有速度为 E / (1 T) = 2 m/s 的离子能直线通过。理论：随后磁场使它们各转半圈，直径为 2 m v / (q B)，即 4.0 m 和 4.4 m。改变 E，离子束就会偏离狭缝。
scene-rutherford = 卢瑟福散射
    .description = 比例模型：α 粒子以不同的瞄准距离 b 经过金原子核。理论：正碰时它能接近到 d = 0.5 m，每个粒子的偏转角 θ 满足 tan(θ / 2) = d / (2 b)。最近的一个 b = 0.1 m，偏转约 136°。把原子核的电荷加倍再重置。
scene-millikan = 密立根油滴
    .description = 四个同样大小的油滴分别带 1、2、3、4 个电子，位于相距 5 mm 的极板之间。理论：q V / d = m g 时油滴悬停，带两个电子时需要 560 V。其余油滴匀速漂移，速度依次相差同样的量，因为电荷是量子化的。试找出让每个油滴悬停的电压。
scene-magnetic-pendulum = 磁摆
    .description = 俯视图：两个铁摆锤从相距 0.1 mm 的位置出发，在三块磁铁上方摆动，彼此没有作用。理论：每个摆锤最终停在某块磁铁上方，但运动是混沌的，几秒内两条路径就会分开。把摆锤拖到新的起点，猜猜它会停在哪里。
scene-gauss-rifle = 高斯枪
    .description = 慢动作：钢球滚向一块磁铁，磁铁后面还有两个钢球，最后一个被射出。理论：第一个球落入磁铁的势阱，而最后一个球只需爬出八分之一深的势阱。两者之差，即 μ₀ m₁ m₂ / (2π d³) 的 7/8 再略少一些，变成了动能：速度从 0.1 m/s 增加到约 1.7 m/s。
scene-paul-trap = 保罗阱
    .description = 静电场无法困住电荷，但来回翻转的鞍形场可以。理论（Mathieu）：只要 2 q G / (m Ω²) 小于 0.908，电荷就被困住。这里它是 0.3，电荷缓慢摆动，周期约为 2√2 / 0.3 个翻转周期，即 2.3 s。把 G 调到 287 以上，电荷就会被甩出。
scene-melting = 固体的熔化
    .description = 原子靠伦纳德-琼斯势结合成晶体，同时沿各自运动方向的微小推力给它们加热。理论：在二维中，当原子的平均动能 k T 约为键能的 0.4 时，晶体熔化。把 heating 设为负值，它又会凝固。
scene-mercury = 水星的进动
    .description = 广义相对论给势能增加了一项 −G M L² / (c² r³)，其中 L 是单位质量的角动量。理论：轨道每圈转过 6π G M / (c² a (1 − e²))，即每世纪 43″。这里把它放大了 200,000 倍，每圈约 5.9°。把 boost 设为零，椭圆就会闭合。
scene-galton-stream = 逐颗下落的高尔顿板
    .description = 发射器逐颗放下 200 颗珠子，每颗的方向略有不同，穿过十排钉子。理论：十个相互独立的 0.4 m 的步子合成一条宽约 0.4 m × √10 = 1.3 m 的钟形曲线。改变场景的随机种子再重置：珠子不同，钟形不变。阻力的大小恰好使每排钉子对应一步。
scene-name-dees = D 形盒
scene-name-gap = 缝隙
scene-name-ion = 离子
scene-name-selector = 速度选择器
scene-name-magnet = 磁体
scene-name-gold = 金核
scene-name-plates = 极板
scene-name-swing = 摆
scene-name-magnets = 磁铁
scene-name-first = 第一个
scene-name-second = 第二个
scene-name-last = 最后一个
scene-name-saddle = 鞍形场
scene-name-heater = 加热
scene-name-relativity = 相对论修正
scene-name-neon-20 = 氖-20
scene-name-neon-22 = 氖-22
