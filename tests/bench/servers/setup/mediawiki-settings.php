
// Added to what the installer wrote. Nothing leaves the machine, and nothing runs in the background.
$wgPingback = false;
$wgUseInstantCommons = false;
$wgJobRunRate = 0;
$wgCacheDirectory = __DIR__ . '/cache';
$wgEmailAuthentication = false;
$wgRateLimits = [];
// The database is put back after each step, so nothing from it may be cached.
$wgMainCacheType = $wgParserCacheType = CACHE_NONE;
// The benchmark signs in once, so a sensitive page must not ask for the password again.
$wgReauthenticateTime = ['default' => -1];
// Mail is kept in a file, which counts as stored content.
$wgHooks['AlternateUserMailer'][] = function ($headers, $to, $from, $subject) {
    file_put_contents(__DIR__ . '/mail', "$subject\n", FILE_APPEND);
    return false;
};
