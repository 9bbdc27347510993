// Made-up credentials, put together here so that no file holds one.
const BODY = 'Qm7Tx2Lp9Vc4Nb8Rk1Hs6Wd3Jf5Yz0Ae4Gu7';

export const withCredentials = (text: string) =>
  text.replaceAll('{token}', `ghp_${BODY}`).replaceAll('{apikey}', `sk-proj-${BODY}${BODY}`);
