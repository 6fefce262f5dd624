// Decrypts a push message as a browser does. Its arguments are hexadecimal: the browser's private
// key, its secret, and the message.

import { createECDH, hkdfSync } from "node:crypto";
import { decrypt, encodings } from "@apeleghq/rfc8188";

const [key, secret, message] = process.argv.slice(2).map((each) => Buffer.from(each, "hex"));
const browser = createECDH("prime256v1");
browser.setPrivateKey(key);

/** RFC 8291, section 3.4. */
function keyingMaterial(keyId) {
  const sender = Buffer.from(keyId);
  const info = Buffer.concat([Buffer.from("WebPush: info\0"), browser.getPublicKey(), sender]);
  return hkdfSync("sha256", browser.computeSecret(sender), secret, info, 32);
}

const plain = decrypt(encodings.aes128gcm, new Blob([message]).stream(), keyingMaterial);
for await (const chunk of plain) process.stdout.write(Buffer.from(chunk));
