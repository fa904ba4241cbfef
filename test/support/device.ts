/** REPRISE_TEST_DEVICE=gpu runs the networks' tests through WebGPU, and adds those at the papers' sizes. */
export const device = process.env.REPRISE_TEST_DEVICE ?? "cpu";
