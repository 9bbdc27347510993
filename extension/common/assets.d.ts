declare module '*.yaml' {
  const text: string;
  export default text;
}

declare module '*.wasm' {
  /** Brotli-compressed, in base64. */
  const packed: string;
  export default packed;
}
