/** The verdict of this server's last check of its own files, for those that may not import the check. */

export class SelfCheck {
  hasPassed = false;
}
