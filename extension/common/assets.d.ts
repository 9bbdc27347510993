declare module '*.yaml' {
  const text: string;
  export default text;
}

declare module '*.yaml?data' {
  const value: unknown;
  export default value;
}

declare module '*.wasm' {
  /** Brotli-compressed, in base64. */
  const packed: string;
  export default packed;
}
