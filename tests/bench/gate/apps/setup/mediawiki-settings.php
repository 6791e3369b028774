
// Added to what the installer wrote. Nothing leaves the machine, and nothing runs in the background.
$wgPingback = false;
$wgUseInstantCommons = false;
$wgJobRunRate = 0;
$wgParserCacheType = CACHE_NONE;
$wgCacheDirectory = __DIR__ . '/cache';
$wgEmailAuthentication = false;
$wgRateLimits = [];
// The benchmark signs in once, so a sensitive page must not ask for the password again.
$wgReauthenticateTime = ['default' => -1];
$wgGroupPermissions['sysop']['deleterevision'] = true;
// Mail is kept in a file, which counts as stored content.
$wgHooks['AlternateUserMailer'][] = function ($headers, $to, $from, $subject) {
    file_put_contents(__DIR__ . '/mail', "$subject\n", FILE_APPEND);
    return false;
};
