// Linear blend skinning, as skinPoint does it in core/anim/skinned_mesh.cpp.
layout(std140) uniform Skin {
    vec4 colour;
    vec4 style; // Whether to show heat, the slot whose weights give it, whether to leave the texture out, and a scale.
    vec4 joints; // x is 1 when they scale.
    // For each joint a quaternion and a translation, which take fewer loads than a matrix; or, if they scale, its rows.
    vec4 motions[3 * PALETTE_SIZE];
};

in vec3 vertexPosition;
in vec3 vertexNormal;
in vec2 vertexUv;
in vec4 vertexSlots;
in vec4 vertexWeights;
#ifdef LIT_BY_VERTEX
vec3 normal;
vec3 view;
#else
out vec3 normal;
out vec3 view;
#endif
out vec4 tint;
#ifdef TEXTURED
out vec3 uv; // z is 1 where the texture gives no colour.
#endif

vec3 heat(float weight) {
    vec3 ramp = clamp(1.5 - abs(4.0 * mix(0.1, 0.9, weight) - vec3(3.0, 2.0, 1.0)), 0.1, 1.0);
    return mix(vec3(0.36, 0.39, 0.48), ramp, smoothstep(0.0, 0.05, weight));
}

vec3 rotated(vec4 rotation, vec3 v) {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

void blend(float slot, float weight, inout vec3 point) {
    int at = 2 * int(slot);
    vec4 rotation = motions[at];
    point += weight * (rotated(rotation, vertexPosition * style.w) + motions[at + 1].xyz);
    normal += weight * rotated(rotation, vertexNormal);
}

void blendScaled(float slot, float weight, inout vec3 point) {
    int at = 3 * int(slot);
    mat3x4 rows = mat3x4(motions[at], motions[at + 1], motions[at + 2]);
    point += weight * (vec4(style.w * vertexPosition, 1.0) * rows);
    mat3 m = mat3(rows);
    normal += weight * (vertexNormal * mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])));
}

void main() {
    vec3 point = vec3(0.0);
    normal = vec3(0.0);
    if (joints.x > 0.5) {
        blendScaled(vertexSlots.x, vertexWeights.x, point);
        blendScaled(vertexSlots.y, vertexWeights.y, point);
        blendScaled(vertexSlots.z, vertexWeights.z, point);
        blendScaled(vertexSlots.w, vertexWeights.w, point);
    } else {
        blend(vertexSlots.x, vertexWeights.x, point);
        blend(vertexSlots.y, vertexWeights.y, point);
        blend(vertexSlots.z, vertexWeights.z, point);
        blend(vertexSlots.w, vertexWeights.w, point);
    }
    view = normalize(towardEye(point));
    float weight = dot(vertexWeights, vec4(equal(vertexSlots, vec4(style.y))));
    tint = vec4(mix(colour.rgb, heat(weight), style.x), colour.a);
#ifdef LIT_BY_VERTEX
    normal *= inversesqrt(max(dot(normal, normal), 1e-12));
    // Seen from behind, as the inside of a cloak is. The margin keeps an outline from flipping.
    normal = dot(normal, view) < -0.3 ? -normal : normal;
    tint = vec4(lit(tint.rgb, normal, view), glassOpacity(tint.a, normal, view));
#endif
#ifdef TEXTURED
    uv = vec3(vertexUv, style.z);
#endif
    gl_Position = viewProjection * vec4(point, 1.0);
}
