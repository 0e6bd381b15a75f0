import type { RenderParams } from "sigma/types";

const VERTEX_SHADER = `#version 300 es
  uniform mat3 matrix;
  uniform float opacity;
  layout(location = 0) in vec2 place;
  layout(location = 1) in vec3 colour;
  out vec4 tint;
  void main() {
    gl_Position = vec4((matrix * vec3(place, 1)).xy, 0, 1);
    tint = vec4(colour, 1) * opacity;
  }`;
const FRAGMENT_SHADER = `#version 300 es
  precision mediump float;
  in vec4 tint;
  out vec4 pixel;
  void main() { pixel = tint; }`;

const MOST_OPACITY = 0.5;
/** About the scale of a large graph's vertices when all of it is in view. */
const OVERVIEW_SCALE = 0.15;

/** x, y, red, green and blue. */
export const FLOATS_PER_VERTEX = 5;

export interface Lines {
  /** Places are in sigma's frame, and colours from 0 to 1. */
  vertices: Float32Array;
  /** Each has the numbers of its lines' two ends in turn. */
  groups: { ends: Uint32Array; opacity: number }[];
}

/**
 * A layer for sigma that draws edges as plain lines, each shading from one end's colour to the other's.
 * Sigma prepares its own edges in one task, which for 57,000 of them held the page for a third of a second.
 */
export function hairlines(gl: WebGL2RenderingContext, current: () => Lines) {
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, VERTEX_SHADER],
    [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
  ] as const) {
    const shader = gl.createShader(type) as WebGLShader;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  const [matrix, opacity] = ["matrix", "opacity"].map((name) => gl.getUniformLocation(program, name));
  const [layout, vertices, ends] = [gl.createVertexArray(), gl.createBuffer(), gl.createBuffer()];

  return {
    render(params: RenderParams): void {
      const lines = current();
      if (lines.groups.length === 0) return;
      gl.useProgram(program);
      gl.bindVertexArray(layout);
      gl.bindBuffer(gl.ARRAY_BUFFER, vertices);
      gl.bufferData(gl.ARRAY_BUFFER, lines.vertices, gl.STREAM_DRAW);
      gl.enableVertexAttribArray(0);
      gl.enableVertexAttribArray(1);
      gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 4 * FLOATS_PER_VERTEX, 0);
      gl.vertexAttribPointer(1, 3, gl.FLOAT, false, 4 * FLOATS_PER_VERTEX, 8);
      gl.uniformMatrix3fv(matrix ?? null, false, params.matrix);
      // Fewer lines cross as the view zooms in, so each may be stronger.
      const gain = Math.max(1, Math.sqrt(1 / params.sizeRatio / OVERVIEW_SCALE));
      gl.enable(gl.BLEND);
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, ends);
      for (const group of lines.groups) {
        gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, group.ends, gl.STREAM_DRAW);
        gl.uniform1f(opacity ?? null, Math.min(group.opacity * gain, MOST_OPACITY));
        gl.drawElements(gl.LINES, group.ends.length, gl.UNSIGNED_INT, 0);
      }
      gl.bindVertexArray(null);
    },
    kill(): void {
      gl.deleteProgram(program);
      gl.deleteVertexArray(layout);
      for (const buffer of [vertices, ends]) gl.deleteBuffer(buffer);
    },
  };
}
