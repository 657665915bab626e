//! Rig families: tables from bone names to roles. Of two that match equally well, the first is named.

/// Names are compared as plain text, under any prefix that the bones share. `*` stands for the side.
/// The spine needs no names: it is whatever lies between the hips and the neck. An empty name matches nothing.
pub(super) struct Family {
    pub name: &'static str,
    pub sides: [&'static str; 2],
    /// Hips, neck and head.
    pub trunk: [&'static str; 3],
    /// In the order of [`crate::Role::limbs`].
    pub limbs: [&'static str; 8],
    /// Thumb to little finger. `#` stands for the segment.
    pub fingers: [&'static str; 5],
    /// What `#` stands for on the thumb, and on the other fingers.
    pub segments: [[&'static str; 3]; 2],
}

const NUMBERED: [[&str; 3]; 2] = [["1", "2", "3"]; 2];
const PHALANGES: [&str; 3] = ["Proximal", "Intermediate", "Distal"];

#[rustfmt::skip]
const MIXAMO: Family = Family {
    name: "Mixamo",
    sides: ["Left", "Right"],
    trunk: ["Hips", "Neck", "Head"],
    limbs: ["*Shoulder", "*Arm", "*ForeArm", "*Hand", "*UpLeg", "*Leg", "*Foot", "*ToeBase"],
    fingers: ["*HandThumb#", "*HandIndex#", "*HandMiddle#", "*HandRing#", "*HandPinky#"],
    segments: NUMBERED,
};

#[rustfmt::skip]
const GODOT: Family = Family {
    name: "Godot, Unity or VRM humanoid",
    limbs: ["*Shoulder", "*UpperArm", "*LowerArm", "*Hand", "*UpperLeg", "*LowerLeg", "*Foot", "*Toes"],
    fingers: ["*Thumb#", "*Index#", "*Middle#", "*Ring#", "*Little#"],
    segments: [["Metacarpal", "Proximal", "Distal"], PHALANGES],
    ..MIXAMO
};

#[rustfmt::skip]
const RIGIFY: Family = Family {
    name: "Rigify",
    sides: ["L", "R"],
    trunk: ["DEF-spine", "DEF-spine.004", "DEF-spine.006"],
    limbs: ["DEF-shoulder.*", "DEF-upper_arm.*", "DEF-forearm.*", "DEF-hand.*", "DEF-thigh.*", "DEF-shin.*", "DEF-foot.*", "DEF-toe.*"],
    fingers: ["DEF-thumb.0#.*", "DEF-f_index.0#.*", "DEF-f_middle.0#.*", "DEF-f_ring.0#.*", "DEF-f_pinky.0#.*"],
    segments: NUMBERED,
};

#[rustfmt::skip]
const DAZ: Family = Family {
    name: "Daz or Poser",
    sides: ["l", "r"],
    trunk: ["hip", "neck", "head"],
    limbs: ["*Collar", "*Shldr", "*ForeArm", "*Hand", "*Thigh", "*Shin", "*Foot", "*Toe"],
    fingers: ["*Thumb#", "*Index#", "*Mid#", "*Ring#", "*Pinky#"],
    segments: NUMBERED,
};

#[rustfmt::skip]
pub(super) const FAMILIES: &[Family] = &[
    MIXAMO,
    Family {
        name: "HumanIK or Kenney",
        limbs: ["*Shoulder", "*Arm", "*ForeArm", "*Hand", "*UpLeg", "*Leg", "*Foot", "*Toes"],
        ..MIXAMO
    },
    Family {
        name: "Reallusion",
        sides: ["L", "R"],
        trunk: ["Hip", "NeckTwist01", "Head"],
        limbs: ["*_Clavicle", "*_Upperarm", "*_Forearm", "*_Hand", "*_Thigh", "*_Calf", "*_Foot", "*_ToeBase"],
        fingers: ["*_Thumb#", "*_Index#", "*_Mid#", "*_Ring#", "*_Pinky#"],
        segments: NUMBERED,
    },
    Family {
        name: "Kevin Iglesias",
        sides: ["L", "R"],
        trunk: ["B-hips", "B-neck", "B-head"],
        limbs: ["B-shoulder_*", "B-upper_arm_*", "B-forearm_*", "B-hand_*", "B-thigh_*", "B-shin_*", "B-foot_*", "B-toe_*"],
        fingers: ["B-thumb_0#_*", "B-f_index_0#_*", "B-f_middle_0#_*", "B-f_ring_0#_*", "B-f_pinky_0#_*"],
        segments: NUMBERED,
    },
    Family {
        name: "Kevin Iglesias",
        sides: ["L", "R"],
        trunk: ["B-hips", "B-neck", "B-head"],
        limbs: ["B-shoulder.*", "B-upperArm.*", "B-forearm.*", "B-hand.*", "B-thigh.*", "B-shin.*", "B-foot.*", "B-toe.*"],
        fingers: ["B-thumb0#.*", "B-indexFinger0#.*", "B-middleFinger0#.*", "B-ringFinger0#.*", "B-pinky0#.*"],
        segments: NUMBERED,
    },
    Family {
        name: "Unreal or Quaternius",
        sides: ["l", "r"],
        trunk: ["pelvis", "neck_01", "head"],
        limbs: ["clavicle_*", "upperarm_*", "lowerarm_*", "hand_*", "thigh_*", "calf_*", "foot_*", "ball_*"],
        fingers: ["thumb_0#_*", "index_0#_*", "middle_0#_*", "ring_0#_*", "pinky_0#_*"],
        segments: NUMBERED,
    },
    GODOT,
    // Unity and VRM 0 name the thumb like any finger.
    Family { segments: [PHALANGES; 2], ..GODOT },
    Family {
        name: "VRoid",
        sides: ["L", "R"],
        trunk: ["C_Hips", "C_Neck", "C_Head"],
        limbs: ["*_Shoulder", "*_UpperArm", "*_LowerArm", "*_Hand", "*_UpperLeg", "*_LowerLeg", "*_Foot", "*_ToeBase"],
        fingers: ["*_Thumb#", "*_Index#", "*_Middle#", "*_Ring#", "*_Little#"],
        segments: NUMBERED,
    },
    Family {
        name: "3ds Max Biped",
        sides: ["L", "R"],
        trunk: ["Pelvis", "Neck", "Head"],
        limbs: ["* Clavicle", "* UpperArm", "* Forearm", "* Hand", "* Thigh", "* Calf", "* Foot", "* Toe0"],
        fingers: ["* Finger0#", "* Finger1#", "* Finger2#", "* Finger3#", "* Finger4#"],
        segments: [["", "1", "2"]; 2],
    },
    // Its fingers have no side in their names, and are found from the hands.
    Family {
        name: "Synty",
        sides: ["L", "R"],
        limbs: ["Clavicle_*", "Shoulder_*", "Elbow_*", "Hand_*", "UpperLeg_*", "LowerLeg_*", "Ankle_*", "Ball_*"],
        fingers: [""; 5],
        ..MIXAMO
    },
    Family {
        name: "KayKit",
        sides: ["l", "r"],
        limbs: ["", "upperarm.*", "lowerarm.*", "wrist.*", "upperleg.*", "lowerleg.*", "foot.*", "toes.*"],
        fingers: [""; 5],
        ..MIXAMO
    },
    RIGIFY,
    Family { trunk: ["DEF-hips", "DEF-neck", "DEF-head"], ..RIGIFY },
    DAZ,
    // Genesis 3 and 8.
    Family {
        trunk: ["hip", "neckLower", "head"],
        limbs: ["*Collar", "*ShldrBend", "*ForearmBend", "*Hand", "*ThighBend", "*Shin", "*Foot", "*Toe"],
        ..DAZ
    },
    // Genesis 9.
    Family {
        trunk: ["hip", "neck1", "head"],
        limbs: ["*_shoulder", "*_upperarm", "*_forearm", "*_hand", "*_thigh", "*_shin", "*_foot", "*_toes"],
        ..DAZ
    },
];
